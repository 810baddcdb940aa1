% Do fixed variables and unreachable regions show that no moves lead from better to worse?
% It adds faults to check_fixed.lp.
%
% More input:
%   region(G)                 G is a region,
%   limits(G,X)               which names X
%   lists(G,X,V)              and lists the value V for it
%
% What a freed variable can do is never listed. The solver guesses one value for it.

#defined limits/2. #defined lists/3. #defined region/1.

% The better outcome is in no region, and the worse is in one.

state(better; worse; before; after).
has(better,X,V) :- limits(_,X), better(X,V).
has(worse,X,V)  :- limits(_,X), worse(X,V).

outside(S,G) :- state(S), limits(G,X), has(S,X,V), not lists(G,X,V).
inside(S)    :- state(S), region(G), not outside(S,G).

better_inside :- inside(better).
worse_outside :- not inside(worse).

% With the fixed variables held, no move leads from outside all regions into one.

loose(X) :- limits(_,X), not fixed(_,X).
unfit(M) :- sets(M,X), fixed(_,X).
tries(before,M) :- loose(X), changes(M,X), not unfit(M).

needed(X) :- limits(_,X).
needed(P) :- tries(before,M), reads(M,P).
has(before,X,V) :- needed(X), fixed(_,X), better(X,V).
{ has(before,X,V) : value(X,V) } = 1 :- needed(X), not fixed(_,X).

{ makes(M) : tries(before,M) } 1.
:- makes(M), not possible(before,M).

{ has(after,X,V) : value(X,V) } = 1 :- limits(_,X).
moves(X)    :- has(after,X,V), not has(before,X,V).
may_move(X) :- makes(M), changes(M,X), loose(X).
:- moves(X), not may_move(X).
:- makes(M), sets(M,X), has(after,X,V), not may_set(before,M,X,V).

enters(X) :- moves(X), inside(after), not inside(before).

fault :- better_inside.
fault :- worse_outside.
fault :- enters(_).

#show better_inside/0. #show worse_outside/0. #show enters/1.
