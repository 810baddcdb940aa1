% Do finite automata show that some variables cannot all reach their values in the worse outcome?
% It adds faults to check_fixed.lp. Nothing about the automata is taken on trust.
%
% Automaton I reads the successive joint values of its scope. It must accept whenever the variables
% eliminated up to I can reach their targets meanwhile. The last one must accept nothing.
%
% More input, in which I counts on from the fixed variables, and a joint value is a number:
%   eliminates(I,X)     automaton I accounts for X, and for all that the one before does
%   digit(I,Y,W,D)      its scope has Y, as the digit of weight W and base D
%   letters(I,N)        its letters are 0..N-1
%   next(I,Q,A,R)       the letter A takes it from state Q to R. It starts in state 0
%   accepting(I,Q)      it accepts in state Q
%   row_digit(I,P,W,D)  the parent P of X is not fixed, and is such a digit in the rows of its table
%   rows(I,N)           those rows are 0..N-1

#defined digit/4. #defined row_digit/4.

examined(I,X)     :- eliminates(I,X).
letter(I,0..N-1)  :- letters(I,N).
row(I,0..N-1)     :- rows(I,N).

% Before the first automaton, there is one that accepts everything.
next(I-1,0,0,0)  :- eliminates(I,_), not eliminates(I-1,_).
accepting(I-1,0) :- eliminates(I,_), not eliminates(I-1,_).

% A variable stays in the scope until it is eliminated, and then never comes back.
eliminated(Y,I) :- eliminates(I,Y).
bad_scope :- eliminates(I,X), digit(I-1,Y,_,_), Y != X, not digit(I,Y,_,_).
bad_scope :- digit(I,Y,_,_), eliminated(Y,J), J <= I.
bad_scope :- eliminates(I,X), eliminated(X,J), J < I.

% The letter A and the value V of X make up the letter B for the automaton before.
with_value(I,A,V,B) :- letter(I,A), eliminates(I,X), value(X,V),
    B = #sum { (A/W\D)*E, Y : digit(I-1,Y,E,_), digit(I,Y,W,D); V*E, X : digit(I-1,X,E,_) }.

% A letter allows the flips of each row that agrees with it. So other parents may change at will.
context(table(I,C,U),X)       :- row(I,C), eliminates(I,X), value(X,U).
from(table(I,C,U),U)          :- context(table(I,C,U),_).
holds(table(I,C,U),P,C/W\D)   :- context(table(I,C,U),_), row_digit(I,P,W,D).
holds(table(I,C,U),P,V)       :- context(table(I,C,U),X), parent(X,P), fixed(_,P), better(P,V).
disagree(I,A,C) :- letter(I,A), row(I,C), digit(I,P,W,D), row_digit(I,P,E,D), A/W\D != C/E\D.
allows(I,A,U,V) :- letter(I,A), below(table(I,C,U),V), not disagree(I,A,C).

% Follow all words: X can have the value V, with the automaton before in state Q, and its own in R.
together(I,V,0,0)    :- eliminates(I,X), better(X,V).
reading(I,A,V,Q,S)   :- together(I,V,Q,R), next(I,R,A,S).
has_read(I,A,V,P,S)  :- reading(I,A,V,Q,S), with_value(I,A,V,B), next(I-1,Q,B,P).
reading(I,A,V,Q,S)   :- has_read(I,A,U,Q,S), allows(I,A,U,V).
together(I,V,Q,S)    :- has_read(I,_,V,Q,S).

state(I,0) :- eliminates(I,_).
state(I,R) :- next(I,_,_,R).
incomplete :- state(I,Q), letter(I,A), not next(I,Q,A,_).
too_strict :- together(I,V,Q,R), eliminates(I,X), worse(X,V), accepting(I-1,Q), not accepting(I,R).
ends_empty :- eliminates(I,_), not eliminates(I+1,_), not accepting(I,_).

fault :- bad_scope.
fault :- incomplete.
fault :- too_strict.
fault :- not ends_empty.
