% Do fixed variables and unreachable regions show that no moves lead from better to worse?
% An answer set shows a fault in the proof, so the proof holds exactly when there is none.
%
% Input, besides the statements about the variables that the proof names:
%   better(X,V), worse(X,V)   the two outcomes
%   fixed(I,X)                X is fixed variable number I
%   region(G)                 G is a region,
%   limits(G,X)               which names X
%   lists(G,X,V)              and lists the value V for it
%
% What a freed variable can do is never listed. The solver guesses one value for it.

#defined fixed/2. #defined limits/2. #defined lists/3. #defined region/1.

% 1. A fixed variable agrees in both outcomes, and cannot leave its value and return by moves that
%    hold the earlier ones. A cycle leaves each value once, so guess one state for each value.

disagrees(X) :- fixed(_,X), better(X,V), not worse(X,V).

disturbs(I,M) :- fixed(I,X), changes(M,X), sets(M,P), fixed(J,P), J < I.
holding(I,M)  :- fixed(I,X), changes(M,X), not disturbs(I,M).
read(I,P)     :- fixed(I,X), holding(I,M), reads(M,P), P != X.
held(I,P)     :- read(I,P), fixed(J,P), J < I.

leaving(I,X,U)       :- fixed(I,X), value(X,U).
tries(leave(I,U),M)  :- leaving(I,_,U), holding(I,M).
has(leave(I,U),X,U)  :- leaving(I,X,U).
has(leave(I,U),P,V)  :- leaving(I,_,U), held(I,P), better(P,V).
{ has(leave(I,U),P,V) : value(P,V) } = 1 :- leaving(I,_,U), read(I,P), not held(I,P).

leads(I,U,V) :- leaving(I,X,U), may_set(leave(I,U),_,X,V).
visits(I,V)  :- fixed(I,X), better(X,U), leads(I,U,V).
visits(I,V)  :- visits(I,U), leads(I,U,V).
returns(X)   :- fixed(I,X), better(X,V), visits(I,V).

% A move that frees it changes it every way, if it has another value at all.
returns(X) :- leaving(I,X,U), possible(leave(I,U),M), frees(M,X), has_choice(X).
has_choice(X) :- fixed(_,X), better(X,U), value(X,V), U != V.

% 2. The better outcome is in no region, and the worse is in one.

state(better; worse; before; after).
has(better,X,V) :- limits(_,X), better(X,V).
has(worse,X,V)  :- limits(_,X), worse(X,V).

outside(S,G) :- state(S), limits(G,X), has(S,X,V), not lists(G,X,V).
inside(S)    :- state(S), region(G), not outside(S,G).

better_inside :- inside(better).
worse_outside :- not inside(worse).

% 3. With the fixed variables held, no move leads from outside all regions into one.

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

fault :- disagrees(_).
fault :- returns(_).
fault :- better_inside.
fault :- worse_outside.
fault :- enters(_).
:- not fault.

#show disagrees/1. #show returns/1. #show better_inside/0. #show worse_outside/0. #show enters/1.
