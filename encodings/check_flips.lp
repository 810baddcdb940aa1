% Does a sequence of flips lead from better to worse? An answer set shows a fault in the proof,
% so the proof holds exactly when there is none.
%
% Input, besides the rules of the variables that flip:
%   better(X,V), worse(X,V)   the two outcomes; for a cycle they are the same
%   flip(T,X,V)               flip number T, counted from 1, moves X to V
%
% A value is looked up at its variable's latest flip, because a state per step would make the
% ground program quadratic.

set(X,0,V) :- better(X,V).
set(X,T,V) :- flip(T,X,V).

read(T,X) :- flip(T,X,_).
read(T,P) :- flip(T,X,_), parent(X,P).
latest(T,X,S) :- read(T,X), S = #max { E : set(X,E,_), E < T }.

context(T,X) :- flip(T,X,_).
holds(T,X,V) :- latest(T,X,S), set(X,S,V).
from(T,U)    :- flip(T,X,_), holds(T,X,U).

last(X,S) :- better(X,_), S = #max { E : set(X,E,_) }.

not_allowed(T) :- flip(T,_,V), not below(T,V).
ends_wrong(X)  :- last(X,S), set(X,S,V), not worse(X,V).

fault :- not_allowed(_).
fault :- ends_wrong(_).
:- not fault.

#show not_allowed/1. #show ends_wrong/1.
