% Entailment by its definition, on a space small enough to walk: follow every flip from better.
%
% Input, besides the rules:
%   digit(X,W,D)   an outcome is a number, in which X is the digit of weight W and base D
%   outcomes(N)    the outcomes are 0..N-1
%   start(S), goal(S)
% Shows next(S,T), the flips of a sequence, if the goal is reached, and else seen(S) for
% every outcome that is.

% The context of X at an outcome is that outcome with all but X and its parents set to 0.
sees(X,X) :- digit(X,_,_).
sees(X,P) :- parent(X,P).
view(S,X,K) :- outcomes(N), S = 0..N-1, digit(X,_,_),
               K = #sum { (S/W\D)*W, P : sees(X,P), digit(P,W,D) }.

context((X,K),X)     :- view(_,X,K).
holds((X,K),P,K/W\D) :- context((X,K),X), sees(X,P), digit(P,W,D).
from((X,K),U)        :- holds((X,K),X,U).

flip(S,S+(V-U)*W) :- reached(S), view(S,X,K), from((X,K),U), below((X,K),V), digit(X,W,_).
reached(S) :- start(S).
reached(T) :- flip(_,T).

leads(S) :- goal(S), reached(S).
leads(S) :- flip(S,T), leads(T).
entailed :- start(S), leads(S).

on(S) :- start(S), entailed.
{ next(S,T) : flip(S,T), leads(T) } = 1 :- on(S), not goal(S).
on(T) :- next(_,T).
:- entailed, goal(S), not on(S).

#show next/2.
#show seen(S) : reached(S), not entailed.
