% The moves that a net's statements allow in a state. It builds on rules.lp.
%
% Statements that allow more than flips, as they were written. N numbers a statement.
%   tests(N,P), accepts(N,P,V)   N has a condition on P, which the value V meets
%   ranks(N,X,I)                 priority N has the variable X in its tier I
%   trades(N,X,U,V)              trade-off N has X = U on its left and X = V on its right
%   orders(N,X,I,V)              rule N, which is among the rules of X too, has V in its tier I
%   follows(N,X,O)               or it gives the numbers of X the order O
%   falls_back(N)                that rule is an `otherwise` rule
%   regardless(N,Y)              the rule or trade-off N holds regardless of Y
%   ruled(X)                     the rules of X are given
%   watched(Y)                   it matters whether Y is freed
% From the encoding that uses it:
%   tries(S,M)                   it is asked whether move M can be made in state S
%   has(S,X,V)                   there, X has the value V; wanted for all that M reads
% It defines, for each move M:
%   sets(M,X), frees(M,Y), reads(M,X)
%   possible(S,M)                M can be made in S,
%   may_set(S,M,X,V)             and can then set X to V

#defined tests/2. #defined accepts/3. #defined ranks/3. #defined trades/4. #defined orders/4.
#defined follows/3. #defined falls_back/1. #defined regardless/2.

% A flip takes a variable to a value that its rules put lower.
flips(flip(X),X) :- ruled(X).

% Under a priority, a flip also frees the later tiers.
flips(priority(N,X),X) :- ranks(N,X,I), ranks(N,_,I+1), ruled(X).
frees(priority(N,X),Y) :- ranks(N,X,I), ranks(N,Y,J), I < J, watched(Y).
stated(priority(N,X),N) :- flips(priority(N,X),X).

sets(M,X)  :- flips(M,X).
reads(M,P) :- flips(M,X), parent(X,P).
context((S,X),X) :- tries(S,M), flips(M,X).
may_set(S,M,X,V) :- meets(S,M), flips(M,X), below((S,X),V).

% A rule that holds regardless of some variables frees them, for the flips of its own order.
sets(rule(N),X)   :- orders(N,X,_,_).
sets(rule(N),X)   :- follows(N,X,_).
stated(rule(N),N) :- sets(rule(N),_).
frees(rule(N),Y)  :- stated(rule(N),N), regardless(N,Y).
reads(rule(N),P)  :- falls_back(N), sets(rule(N),X), parent(X,P).
context((S,X),X)  :- tries(S,rule(N)), falls_back(N), sets(rule(N),X).
fails(S,rule(N))  :- tries(S,rule(N)), falls_back(N), sets(rule(N),X), covered((S,X)).
past(S,N,I+1)     :- meets(S,rule(N)), orders(N,X,I,U), has(S,X,U).
past(S,N,I+1)     :- past(S,N,I), orders(N,_,I,_).
may_set(S,rule(N),X,V) :- past(S,N,I), orders(N,X,I,V).
may_set(S,rule(N),X,V) :- meets(S,rule(N)), follows(N,X,O), has(S,X,U), directly(O,U,V).

% A trade-off leads from its left side to its right.
stated(trade(N),N) :- trades(N,_,_,_).
sets(trade(N),X)   :- trades(N,X,U,V), U != V.
frees(trade(N),Y)  :- stated(trade(N),N), regardless(N,Y).
reads(trade(N),X)  :- trades(N,X,_,_).
fails(S,trade(N))  :- tries(S,trade(N)), trades(N,X,U,_), not has(S,X,U).
may_set(S,trade(N),X,V) :- meets(S,trade(N)), trades(N,X,U,V), U != V.

% What all moves share.
reads(M,X) :- sets(M,X).
reads(M,P) :- stated(M,N), tests(N,P).
fails(S,M) :- tries(S,M), stated(M,N), tests(N,P), has(S,P,V), not accepts(N,P,V).
meets(S,M) :- tries(S,M), not fails(S,M).
possible(S,M) :- may_set(S,M,_,_).

changes(M,X) :- sets(M,X).
changes(M,X) :- frees(M,X).

holds((S,X),P,V) :- context((S,X),X), parent(X,P), has(S,P,V).
from((S,X),U)    :- context((S,X),X), has(S,X,U).
