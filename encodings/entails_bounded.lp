% Looks for flips from better to worse in a bounded number of rounds. No answer set proves nothing.
%
% Input, besides the rules:
%   better(X,V), worse(X,V)   the two outcomes
%   round(T)                  the rounds, counted from 1
% Shows flip(T,X,V). The flips of a round do not depend on each other, so any order of them will do.

has(0,X,V) :- better(X,V).
{ has(T,X,V) : value(X,V) } = 1 :- round(T), better(X,_).
flip(T,X,V) :- round(T), has(T,X,V), not has(T-1,X,V).
flips(T,X)  :- flip(T,X,_).

context((T,X),X) :- round(T), better(X,_).
holds((T,X),P,V) :- round(T), parent(X,P), has(T-1,P,V).
from((T,X),U)    :- round(T), has(T-1,X,U).

:- flip(T,X,V), not below((T,X),V).
:- flips(T,X), parent(X,P), flips(T,P).
:- round(T), not round(T+1), worse(X,V), not has(T,X,V).

#show flip/3.
