% Do fixed variables and unreachable regions show that no flips lead from better to worse?
% An answer set shows a fault in the proof, so the proof holds exactly when there is none.
%
% Input, besides the rules of the variables that the proof names:
%   better(X,V), worse(X,V)   the two outcomes
%   fixed(I,X)                X is fixed variable number I
%   region(G)                 G is a region,
%   limits(G,X)               which names X
%   lists(G,X,V)              and lists the value V for it
%
% A flip over several values is a run of direct steps in one context. So if a flip closes a cycle
% or enters a region then some step does, and step/3 is all that is needed here.

#defined fixed/2. #defined limits/2. #defined lists/3. #defined region/1.

% 1. A fixed variable agrees in both outcomes, and cannot leave its value and return.
%    A cycle leaves each value once, so guess one context for each value.
disagrees(X) :- fixed(_,X), better(X,V), not worse(X,V).

context(leave(I,U),X) :- fixed(I,X), value(X,U).
held(I,P) :- fixed(I,X), parent(X,P), fixed(J,P), J < I.
holds(leave(I,U),P,V) :- context(leave(I,U),_), held(I,P), better(P,V).
{ holds(leave(I,U),P,V) : value(P,V) } = 1 :- context(leave(I,U),X), parent(X,P), not held(I,P).

visits(I,V) :- fixed(I,X), better(X,U), step(leave(I,U),U,V).
visits(I,V) :- visits(I,U), step(leave(I,U),U,V).
returns(X)  :- fixed(I,X), better(X,V), visits(I,V).

% 2. The better outcome is in no region, and the worse is in one.
state(better; worse; before; after).
has(better,X,V) :- better(X,V).
has(worse,X,V)  :- worse(X,V).

outside(S,G) :- limits(G,X), has(S,X,V), not lists(G,X,V).
inside(S)    :- state(S), region(G), not outside(S,G).

better_inside :- inside(better).
worse_outside :- not inside(worse).

% 3. With the fixed variables held, no flip leads from outside all regions into one.
free(X)   :- limits(_,X), not fixed(_,X).
needed(X) :- limits(_,X).
needed(P) :- free(X), parent(X,P).
has(before,X,V) :- needed(X), fixed(_,X), better(X,V).
{ has(before,X,V) : value(X,V) } = 1 :- needed(X), not fixed(_,X).

context(move(X),X) :- free(X).
holds(move(X),P,V) :- free(X), parent(X,P), has(before,P,V).

{ has(after,X,V) : value(X,V) } = 1 :- limits(_,X).
moves(X) :- has(after,X,V), not has(before,X,V).
:- moves(X), not free(X).
:- #count { X : moves(X) } > 1.
:- moves(X), has(before,X,U), has(after,X,V), not step(move(X),U,V).

enters(X) :- moves(X), inside(after), not inside(before).

fault :- disagrees(_).
fault :- returns(_).
fault :- better_inside.
fault :- worse_outside.
fault :- enters(_).
:- not fault.

#show disagrees/1. #show returns/1. #show better_inside/0. #show worse_outside/0. #show enters/1.
