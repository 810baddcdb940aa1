% Must the fixed variables of a proof stay as they are? Each refutation's check builds on this.
% An answer set shows a fault in the proof, so the proof holds exactly when there is none.
%
% Input, besides the statements about the variables that the proof names:
%   better(X,V), worse(X,V)   the two outcomes
%   fixed(I,X)                X is fixed variable number I
% For each fixed variable, and any other that is examined(I,X), it guesses a state leave(I,U) for
% each value U, in which the earlier fixed variables are held, and defines:
%   leads(I,U,V)              in that state, a move can set X to V

#defined fixed/2.

% A fixed variable agrees in both outcomes, and cannot leave its value and return by moves that
% hold the earlier ones. A cycle leaves each value once, so guess one state for each value.

disagrees(X) :- fixed(_,X), better(X,V), not worse(X,V).

examined(I,X) :- fixed(I,X).
disturbs(I,M) :- examined(I,X), changes(M,X), sets(M,P), fixed(J,P), J < I.
holding(I,M)  :- examined(I,X), changes(M,X), not disturbs(I,M).
read(I,P)     :- examined(I,X), holding(I,M), reads(M,P), P != X.
held(I,P)     :- read(I,P), fixed(J,P), J < I.

leaving(I,X,U)       :- examined(I,X), value(X,U).
tries(leave(I,U),M)  :- leaving(I,_,U), holding(I,M).
has(leave(I,U),X,U)  :- leaving(I,X,U).
has(leave(I,U),P,V)  :- leaving(I,_,U), held(I,P), better(P,V).
{ has(leave(I,U),P,V) : value(P,V) } = 1 :- leaving(I,_,U), read(I,P), not held(I,P).

leads(I,U,V) :- leaving(I,X,U), may_set(leave(I,U),_,X,V).
visits(I,V)  :- fixed(I,X), better(X,U), leads(I,U,V).
visits(I,V)  :- visits(I,U), leads(I,U,V).
returns(X)   :- fixed(I,X), better(X,V), visits(I,V).

% A move that frees it changes it every way, if it has another value at all.
returns(X) :- fixed(I,X), possible(leave(I,_),M), frees(M,X), has_choice(X).
has_choice(X) :- fixed(_,X), better(X,U), value(X,V), U != V.

% Any other examined variable must have listed values, and only flips may change it.
flipping(I,X)  :- examined(I,X), not fixed(I,X).
uncountable(X) :- flipping(I,X), possible(leave(I,_),M), frees(M,X).
uncountable(X) :- flipping(I,X), possible(leave(I,_),trade(N)), sets(trade(N),X).
uncountable(X) :- flipping(_,X), interval(X,_).

fault :- uncountable(_).
fault :- disagrees(_).
fault :- returns(_).
:- not fault.

#show disagrees/1. #show returns/1. #show uncountable/1.
