% What the rules of a net say in a context. Every other encoding builds on this one.
%
% The net, as its rules were written; all ids are integers. A rule's conditions are a "scope", built
% up one condition at a time, so that rules which begin alike share facts and a context visits only
% the scopes that it is in. A variable's own id is its scope with no conditions.
%   value(X,V)         V is a value of variable X
%   parent(X,P)        some rule of X has a condition on P
%   narrows(S,T,P,V)   scope T is scope S and a condition on P, which the value V meets
%   rule(S,O)          a rule gives the order O in scope S
%   otherwise(X,O)     a rule gives the order O where no ordinary rule of X applies
%   tier(O,I,V)        order O puts V in its tier I, counted from the best
% The values of a `numbers` variable are numbers and the open intervals between them, counted from
% low to high. They lie alike on both sides of its centre C, if it has one. Its rules may give the
% orders lower(X), higher(X) and near(X,C), which have no tiers.
%   interval(X,V)      V is an interval
% From the encoding that uses it:
%   context(C,X)       the order of X is wanted in context C
%   holds(C,P,V)       there, parent P has the value V
%   from(C,U)          all the values below U are wanted
% It defines:
%   step(C,U,V)        a rule that applies in C puts U directly above V
%   below(C,V)         V is below the `from` value in the transitive closure of those rules

#defined parent/2. #defined narrows/4. #defined otherwise/2. #defined from/2. #defined interval/2.

within(C,X) :- context(C,X).
within(C,T) :- within(C,S), narrows(S,T,P,V), holds(C,P,V).

ordinary(C,O) :- within(C,S), rule(S,O).
covered(C)    :- ordinary(C,_).

applies(C,O) :- ordinary(C,O).
applies(C,O) :- context(C,X), otherwise(X,O), not covered(C).

directly(O,U,V) :- tier(O,I,U), tier(O,I+1,V).

% Any number in an interval is above some others in it, and under `near`, some in its mirror image.
order(O) :- rule(_,O).
order(O) :- otherwise(_,O).
directly(O,U,V) :- order(O), O = lower(X),  value(X,U), value(X,V), U < V.
directly(O,U,V) :- order(O), O = higher(X), value(X,U), value(X,V), U > V.
directly(O,U,V) :- order(O), O = near(X,C), value(X,U), value(X,V), |U-C| < |V-C|.
directly(O,U,U) :- order(O), O = lower(X),  interval(X,U).
directly(O,U,U) :- order(O), O = higher(X), interval(X,U).
directly(O,U,V) :- order(O), O = near(X,C), interval(X,U), value(X,V), |U-C| = |V-C|.


step(C,U,V) :- applies(C,O), directly(O,U,V).
below(C,V)  :- from(C,U), step(C,U,V).
below(C,V)  :- below(C,U), step(C,U,V).
