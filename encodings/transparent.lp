% Is better > worse transparently entailed? (Michael and Papageorgiou, Definition 1.)
%
% Input, besides the rules of the variables that differ:
%   better(X,V), worse(X,V)   the two outcomes
% Shows transparent, or cyclic where the variables that differ have a cycle among them,
% in which case the definition does not apply.

differs(X) :- better(X,V), not worse(X,V).

context((better,X),X; (worse,X),X) :- differs(X).
holds((better,X),P,V) :- differs(X), parent(X,P), better(P,V).
holds((worse,X),P,V)  :- differs(X), parent(X,P), worse(P,V).
from((better,X),U; (worse,X),U) :- differs(X), better(X,U).

ordered(X) :- worse(X,V), below((_,X),V).

rooted(X) :- differs(X), rooted(P) : parent(X,P), differs(P).
cyclic    :- differs(X), not rooted(X).

transparent :- differs(_), not cyclic, ordered(X) : differs(X).

#show transparent/0. #show cyclic/0.
