% What the rules of a net say in a context. Every other encoding builds on this one.
%
% The net, as its rules were written; all ids are integers:
%   value(X,V)      V is a value of variable X
%   rule(R,X)       R is a rule of X
%   tier(R,I,V)     R puts V in its tier I, counted from the best
%   tests(R,P)      R has a condition on P ...
%   allows(R,P,V)   ... which the value V meets
%   otherwise(R)    R applies where no ordinary rule of its variable does
% From the encoding that uses it:
%   context(C,X)    the order of X is wanted in context C
%   holds(C,P,V)    there, parent P has the value V
%   from(C,U)       all the values below U are wanted
% It defines:
%   step(C,U,V)     a rule that applies in C puts U directly above V
%   below(C,V)      V is below the `from` value in the transitive closure of those rules

#defined otherwise/1. #defined from/2.

parent(X,P) :- rule(R,X), tests(R,P).

candidate(C,R) :- context(C,X), rule(R,X), not otherwise(R).
meets(C,R,P)   :- candidate(C,R), allows(R,P,V), holds(C,P,V).
ordinary(C,R)  :- candidate(C,R), meets(C,R,P) : tests(R,P).
covered(C)     :- ordinary(C,_).

applies(C,R) :- ordinary(C,R).
applies(C,R) :- context(C,X), rule(R,X), otherwise(R), not covered(C).

step(C,U,V) :- applies(C,R), tier(R,I,U), tier(R,I+1,V).
below(C,V)  :- from(C,U), step(C,U,V).
below(C,V)  :- below(C,U), step(C,U,V).
