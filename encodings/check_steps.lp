% Does a sequence of steps lead from better to worse? An answer set shows a fault in the proof,
% so the proof holds exactly when there is none.
%
% Input, besides the statements about the variables that change:
%   worse(X,V)       the worse outcome; for a cycle it is the first one
%   time(T)          the steps, counted from 1
%   gives(T,X,V)     step T gives X the value V
%   keeps(X,V,S,E)   so X has the value V in the states S..E, from the better outcome on
%   ends(X,V)        and it has the value V after the last step
%   block(K)         how many states in a row are indexed together
%
% State T is the one just before step T. Whole states would make the ground program quadratic, so a
% value is looked up only where it is read, among those that the variable has in the same block.

#defined time/1. #defined gives/3.

in_block(X,S/K..E/K,V,S,E) :- keeps(X,V,S,E), block(K).
wanted(T,X,T/K) :- gives(T,X,_), block(K).
old(T,X,V)      :- wanted(T,X,B), in_block(X,B,V,S,E), S <= T, T <= E.

% A step may list a variable at the value that it has already. That is no change.
changed(T,X) :- gives(T,X,V), not old(T,X,V).

% Only a move that can change all that the step changes is tried.
candidate(T,M) :- changed(T,X), sets(M,X).
narrow(T,M)    :- candidate(T,M), changed(T,X), not changes(M,X).
tries(T,M)     :- candidate(T,M), not narrow(T,M).

read(T,P,T/K) :- tries(T,M), reads(M,P), not gives(T,P,_), block(K).
has(T,P,V) :- read(T,P,B), in_block(P,B,V,S,E), S <= T, T <= E.
has(T,X,V) :- old(T,X,V).

allowed(T) :- tries(T,M), set_well(T,M,X) : sets(M,X).
set_well(T,M,X) :- may_set(T,M,X,V), gives(T,X,V).

not_allowed(T) :- time(T), not allowed(T).
ends_wrong(X)  :- ends(X,V), not worse(X,V).

fault :- not_allowed(_).
fault :- ends_wrong(_).
:- not fault.

#show not_allowed/1. #show ends_wrong/1.
