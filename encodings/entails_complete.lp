% Entailment by explicit-state search, on a small space: follow every move from the better outcome.
%
% Input, besides the statements:
%   digit(X,W,D)   an outcome is a number, in which X is the digit of weight W and base D
%   outcomes(N)    the outcomes are 0..N-1
%   start(S), goal(S)   the numbers of the better and the worse outcome
%   stays(X,V)     X is no digit, and keeps the value V
%   roams(X)       the digit X may change at will
% Shows next(S,T), the edges of a path, if the goal is reached, and else seen(S) for every outcome
% that is.

#defined stays/2. #defined roams/1.

barred(M) :- sets(M,X), stays(X,_).

% A move's view of an outcome is that outcome with all that it does not read set to 0.
view(S,M,K) :- outcomes(N), S = 0..N-1, sets(M,_), not barred(M),
               K = #sum { (S/W\D)*W, P : reads(M,P), digit(P,W,D) }.
tries((M,K),M)     :- view(_,M,K).
has((M,K),P,K/W\D) :- tries((M,K),M), reads(M,P), digit(P,W,D).
has((M,K),P,V)     :- tries((M,K),M), reads(M,P), stays(P,V).

% What a move adds to the number of an outcome, by setting its variables.
traded(trade(N),A) :- stated(trade(N),N), A = #sum { (V-U)*W, X : trades(N,X,U,V), digit(X,W,_) }.
adds(M,K,A)        :- possible((M,K),M), traded(M,A).
adds(M,K,(V-U)*W)  :- may_set((M,K),M,X,V), not traded(M,_), has((M,K),X,U), digit(X,W,_).

% A move that frees something leads to a node loose(M,S), where the freed variables change one by one.
freeing(M) :- frees(M,Y), digit(Y,_,_).
edge(S,S+A)          :- reached(S), view(S,M,K), adds(M,K,A), not freeing(M).
edge(S,loose(M,S+A)) :- reached(S), view(S,M,K), adds(M,K,A), freeing(M).
edge(loose(M,S),S)   :- reached(loose(M,S)).
edge(loose(M,S),loose(M,S+(V-S/W\D)*W)) :- reached(loose(M,S)), frees(M,Y), digit(Y,W,D), value(Y,V).
edge(S,S+(V-S/W\D)*W) :- reached(S), is_outcome(S), roams(Y), digit(Y,W,D), value(Y,V).
is_outcome(0..N-1) :- outcomes(N).

reached(S) :- start(S).
reached(T) :- edge(_,T).

leads(S) :- goal(S), reached(S).
leads(S) :- edge(S,T), leads(T).
entailed :- start(S), leads(S).

on(S) :- start(S), entailed.
{ next(S,T) : edge(S,T), leads(T) } = 1 :- on(S), not goal(S).
on(T) :- next(_,T).
:- entailed, goal(S), not on(S).
% Without this, the solver may go round the cycles of an inconsistent net for minutes.
#edge (S,T) : next(S,T).

#show next/2.
#show seen(S) : outcomes(N), S = 0..N-1, reached(S), not entailed.
