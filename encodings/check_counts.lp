% Do bounds on how often variables can change show that no moves lead from better to worse?
% It adds faults to check_fixed.lp.
%
% More input:
%   counted(I,X,B)   X can change at most B times. I numbers it, after the fixed variables

#defined counted/3.

examined(I,X) :- counted(I,X,_).
differs(X,1)  :- counted(_,X,_), better(X,V), not worse(X,V).
differs(X,0)  :- counted(_,X,_), not differs(X,1).

% While its parents keep their values, it goes down one order, in at most so many steps: one turn.
steps(X,N-1) :- counted(_,X,_), N = #count { V : value(X,V) }.

% It gets a turn for each change of a parent, and one more if it can flip at the start.
earlier(I,P,B) :- counted(I,X,_), parent(X,P), counted(J,P,B), J < I.
unbounded(I)   :- counted(I,X,_), parent(X,P), not fixed(_,P), not earlier(I,P,_).
inflow(I,K)    :- counted(I,_,_), not unbounded(I), K = #sum { B,P : earlier(I,P,B) }.

tries(start,flip(X)) :- counted(_,X,_).
has(start,X,V)       :- better(X,V).
most(I,(K+1)*S) :- counted(I,X,_), steps(X,S), inflow(I,K), possible(start,flip(X)).
most(I,K*S)     :- counted(I,X,_), steps(X,S), inflow(I,K), not possible(start,flip(X)).

% If no flips lead back to a value, it has each value just once, however many turns it gets.
path(I,U,V) :- counted(I,_,_), leads(I,U,V).
path(I,U,W) :- path(I,U,V), leads(I,V,W).
circles(I)  :- path(I,U,U).
most(I,S)   :- counted(I,X,_), steps(X,S), not circles(I).

% With two values, the number of changes is odd just if the two outcomes differ.
justified(I) :- counted(I,_,B), most(I,M), M <= B.
justified(I) :- counted(I,X,B), most(I,B+1), steps(X,1), differs(X,D), (B+1)\2 != D.
too_tight(X) :- counted(I,X,_), not justified(I).

ends_too_low :- counted(I,X,B), not counted(I+1,_,_), differs(X,D), B < D.
leaves_room  :- not ends_too_low.

fault :- too_tight(_).
fault :- leaves_room.

#show too_tight/1. #show leaves_room/0.
