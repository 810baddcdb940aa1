% Does a sequence of steps lead from better to worse? An answer set shows a fault in the proof,
% so the proof holds exactly when there is none.
%
% Input, besides the statements about the variables that change:
%   better(X,V), worse(X,V)   the two outcomes; for a cycle they are the same
%   time(T)                   the steps, counted from 1
%   gives(T,X,V)              step T gives X the value V
%
% State T is the one just before step T. A value is looked up at its variable's latest step,
% because whole states would make the ground program quadratic.

#defined time/1. #defined gives/3.

set(X,0,V) :- better(X,V).
set(X,T,V) :- gives(T,X,V).

% A step may list a variable at the value that it has already. That is no change.
old(T,X,V)   :- gives(T,X,_), S = #max { E : set(X,E,_), E < T }, set(X,S,V).
changed(T,X) :- gives(T,X,V), not old(T,X,V).

% Only a move that can change all that the step changes is tried.
candidate(T,M) :- changed(T,X), sets(M,X).
narrow(T,M)    :- candidate(T,M), changed(T,X), not changes(M,X).
tries(T,M)     :- candidate(T,M), not narrow(T,M).

read(T,P)  :- tries(T,M), reads(M,P), not gives(T,P,_).
has(T,P,V) :- read(T,P), S = #max { E : set(P,E,_), E < T }, set(P,S,V).
has(T,X,V) :- old(T,X,V).

allowed(T) :- tries(T,M), set_well(T,M,X) : sets(M,X).
set_well(T,M,X) :- may_set(T,M,X,V), gives(T,X,V).

last(X,S) :- better(X,_), S = #max { E : set(X,E,_) }.

not_allowed(T) :- time(T), not allowed(T).
ends_wrong(X)  :- last(X,S), set(X,S,V), not worse(X,V).

fault :- not_allowed(_).
fault :- ends_wrong(_).
:- not fault.

#show not_allowed/1. #show ends_wrong/1.
