% Looks for a flipping sequence from better to worse in a bounded number of rounds, as in answer set
% planning. If there is no answer set, a longer sequence may still exist.
%
% Input, besides the statements:
%   better(X,V), worse(X,V)   the two outcomes, on the variables that are searched
%   round(T)                  the rounds, counted from 1; round T leads from state T-1 to state T
% Shows change(T,M,X,V): in round T, move M gives X the value V. The moves of a round do not depend
% on each other, so any order of them will do.

has(0,X,V) :- better(X,V).
{ has(T,X,V) : value(X,V) } = 1 :- round(T), better(X,_).
changed(T,X) :- round(T), has(T,X,V), not has(T-1,X,V).

tries(T-1,M) :- round(T), sets(M,_).
{ makes(T,M) } :- round(T), sets(M,_).
:- makes(T,M), sets(M,X), has(T,X,V), not may_set(T-1,M,X,V).

% Each change is the work of one move, and no other move of the round looks at it.
:- changed(T,X), not 1 { makes(T,M) : changes(M,X) } 1.
:- changed(T,X), makes(T,M), reads(M,X), not changes(M,X).

:- round(T), not round(T+1), worse(X,V), not has(T,X,V).

#show.
#show change(T,M,X,V) : makes(T,M), changes(M,X), changed(T,X), has(T,X,V).
