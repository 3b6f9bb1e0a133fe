(** Intervals of finite doubles. *)
From Coq Require Import PrimFloat.
From Coq Require Export Bool.
From Flocq Require Export Core.
From Ulpgauge Require Export Directed Rounding.

Inductive interval := Whole | Between (lo hi : float64).

Definition inside (x : R) (i : interval) :=
  match i with Whole => True | Between l h => finite l /\ finite h /\ value l <= x <= value h end.
Infix "in:" := inside (at level 70).

Definition from_ends l h := if is_real l then if is_real h then Between l h else Whole else Whole.
Definition point f := from_ends f f.
Definition zero := Between 0 0.
Definition one := Between 1 1.
Definition half := Between 0.5 0.5.
Definition plus_minus_one := Between (-1) 1.

Lemma from_ends_ok l h x : below l x -> above h x -> x in: from_ends l h.
Proof.
  unfold from_ends; intros L H; destruct (is_real l) eqn:A, (is_real h) eqn:B; simpl; auto.
Qed.

Lemma point_ok f : value f in: point f.
Proof. apply from_ends_ok; intros _; lra. Qed.

Lemma literal_ok f q x :
  is_real f && Qeq_bool (to_Q f) q = true -> x = Q2R q -> x in: Between f f.
Proof. intros [A B%value_is]%andb_prop ->; repeat split; auto; lra. Qed.

Lemma zero_ok : 0 in: zero.
Proof. apply (literal_ok _ 0); [easy | now rewrite whole_Q]. Qed.
Lemma one_ok : 1 in: one.
Proof. apply (literal_ok _ 1); [easy | now rewrite whole_Q]. Qed.
Lemma half_ok : / 2 in: half.
Proof. apply (literal_ok _ (power (-1))); [easy | now rewrite power_ok]. Qed.
Lemma plus_minus_one_ok x : Rabs x <= 1 -> x in: plus_minus_one.
Proof.
  intros H%abs_le; split; [|split]; try easy.
  now rewrite (value_is 1 1), (value_is (-1) (-1)), !whole_Q.
Qed.

Definition least (a b : float64) := if (b <? a)%float then b else a.
Definition greatest (a b : float64) := if (a <? b)%float then b else a.

Lemma least_ok a b x : finite a /\ value a <= x \/ finite b /\ value b <= x ->
  below (least a b) x.
Proof.
  unfold least, below; intros H; generalize (lt_spec b a).
  destruct (b <? a)%float; intros S ?; destruct H as [[]|[]]; auto;
    refine (_ (S _ _)); auto; inversion 1; lra.
Qed.

Lemma greatest_ok a b x : finite a /\ x <= value a \/ finite b /\ x <= value b ->
  above (greatest a b) x.
Proof.
  unfold greatest, above; intros H; generalize (lt_spec a b).
  destruct (a <? b)%float; intros S ?; destruct H as [[]|[]]; auto;
    refine (_ (S _ _)); auto; inversion 1; lra.
Qed.

Notation "'ends' l , h 'of' a ; e" := (match a with Whole => Whole | Between l h => e end)
  (at level 200, l name, h name, e at level 200).

Definition hull a b := ends al, ah of a; ends bl, bh of b; from_ends (least al bl) (greatest ah bh).
Definition meet a b :=
  match a, b with
  | Between al ah, Between bl bh => Between (greatest al bl) (least ah bh)
  | Whole, _ => b
  | _, Whole => a
  end.
Definition negative a := ends l, h of a; Between (- h) (- l).
Definition sum t a b :=
  ends al, ah of a; ends bl, bh of b; from_ends (add_down t al bl) (add_up t ah bh).
Definition difference a b := sum true a (negative b).

Definition times t a b :=
  ends al, ah of a; ends bl, bh of b;
  if (0 <=? bl)%float then
    from_ends (mul_down t al (if (0 <=? al)%float then bl else bh))
            (mul_up t ah (if (0 <=? ah)%float then bh else bl))
  else if (bh <=? 0)%float then
    from_ends (mul_down t ah (if (0 <=? ah)%float then bl else bh))
            (mul_up t al (if (0 <=? al)%float then bh else bl))
  else if (0 <=? al)%float then from_ends (mul_down t ah bl) (mul_up t ah bh)
  else if (ah <=? 0)%float then from_ends (mul_down t al bh) (mul_up t al bl)
  else hull (from_ends (mul_down t al bh) (mul_up t al bl))
            (from_ends (mul_down t ah bl) (mul_up t ah bh)).

Definition size a :=
  ends l, h of a;
  if (0 <=? l)%float then a else if (h <=? 0)%float then negative a
  else from_ends 0 (greatest (- l) h).
Definition symmetric a := ends _, h of size a; Between (- h) h.
Definition square a :=
  ends l, h of size a; from_ends (greatest 0 (mul_down true l l)) (mul_up true h h).
Definition square_root a := ends l, h of a; from_ends (sqrt_down l) (sqrt_up h).
Definition minimum a b := ends al, ah of a; ends bl, bh of b; Between (least al bl) (least ah bh).
Definition maximum a b := negative (minimum (negative a) (negative b)).

Definition at_most a b :=
  match a, b with Between _ h, Between l _ => (h <=? l)%float | _, _ => false end.
Definition less_than a b :=
  match a, b with Between _ h, Between l _ => (h <? l)%float | _, _ => false end.
Definition is_zero a := if at_most a zero then at_most zero a else false.
Definition is_nonzero a := if less_than zero a then true else less_than a zero.

Definition over_positive a b :=
  ends al, ah of a; ends bl, bh of b;
  if (0 <? bl)%float then
    from_ends (div_down al (if (0 <=? al)%float then bh else bl))
            (div_up ah (if (0 <=? ah)%float then bl else bh))
  else Whole.
Definition quotient a b :=
  if less_than b zero then over_positive (negative a) (negative b) else over_positive a b.

(** Opens the hypotheses on intervals, and then each comparison of their ends. *)
Ltac open_ends :=
  repeat match goal with
  | H : _ in: ?a |- _ => is_var a; destruct a; [clear H | destruct H as (? & ? & ? & ?)]
  end; try exact I; try discriminate.
Ltac finite_ends := first [assumption | reflexivity | apply finite_opp; assumption].
Ltac compare_ends :=
  repeat match goal with
  | |- context [(?a <=? ?b)%float] => destruct (le_spec a b ltac:(finite_ends) ltac:(finite_ends))
  | |- context [(?a <? ?b)%float] => destruct (lt_spec a b ltac:(finite_ends) ltac:(finite_ends))
  end; rewrite ?value_0, ?value_opp in *.

Lemma hull_ok x a b : x in: a \/ x in: b -> x in: hull a b.
Proof.
  destruct a, b; try easy; simpl; intros H.
  apply from_ends_ok; [apply least_ok | apply greatest_ok]; tauto.
Qed.

Lemma meet_ok x a b : x in: a -> x in: b -> x in: meet a b.
Proof.
  intros; destruct a, b; try easy; simpl in *; unfold least, greatest; do 2 case ltb; tauto.
Qed.

Lemma negative_ok x a : x in: a -> - x in: negative a.
Proof. intros; open_ends; simpl; rewrite !finite_opp, !value_opp; repeat split; auto; lra. Qed.

Lemma sum_ok t x y a b : x in: a -> y in: b -> x + y in: sum t a b.
Proof.
  intros; open_ends.
  apply from_ends_ok; [apply add_down_ok | apply add_up_ok]; auto; lra.
Qed.

Lemma difference_ok x y a b : x in: a -> y in: b -> x - y in: difference a b.
Proof. intros; now apply sum_ok, negative_ok. Qed.

Lemma times_ok t x y a b : x in: a -> y in: b -> x * y in: times t a b.
Proof.
  intros; open_ends.
  unfold times; compare_ends; destruct (Rle_or_lt 0 x), (Rle_or_lt 0 y); try (exfalso; lra);
    try (apply hull_ok; first [assert (0 <= x) by lra; right | left]);
    (apply from_ends_ok; [apply mul_down_ok | apply mul_up_ok]); auto; nra.
Qed.

Lemma size_ok x a : x in: a -> Rabs x in: size a.
Proof.
  intros; open_ends; unfold size, greatest; compare_ends;
    try (apply from_ends_ok; intros _); simpl;
    rewrite ?finite_opp, ?value_opp, ?value_0; repeat split; auto; split_Rabs; lra.
Qed.

Lemma symmetric_ok x y a : x in: a -> Rabs y <= Rabs x -> y in: symmetric a.
Proof.
  intros H%size_ok L%abs_le; unfold symmetric; destruct (size a); [easy|]; simpl in *.
  rewrite finite_opp, value_opp; intuition lra.
Qed.

Lemma square_ok x a : x in: a -> x * x in: square a.
Proof.
  intros H; assert (P : match size a with Between l _ => 0 <= value l | _ => True end).
  { open_ends; unfold size, from_ends; compare_ends; simpl; rewrite ?value_opp; try lra.
    case (is_real (greatest _ _)); [rewrite value_0; lra | easy]. }
  apply size_ok in H; unfold square; destruct (size a) as [|l h]; [easy|].
  destruct H as (L & H & ?); replace (x * x) with (Rabs x * Rabs x) by (split_Rabs; lra).
  apply from_ends_ok; [|apply mul_up_ok; auto; nra].
  unfold greatest; case ltb; [apply mul_down_ok; auto | intros _; rewrite value_0]; nra.
Qed.

Lemma square_root_ok x a : x in: a -> sqrt x in: square_root a.
Proof. intros; open_ends; apply from_ends_ok; [now apply sqrt_down_ok | now apply sqrt_up_ok]. Qed.

Lemma minimum_ok x y a b : x in: a -> y in: b -> Rmin x y in: minimum a b.
Proof.
  intros; open_ends.
  unfold minimum, least, Rmin; compare_ends; case Rle_dec; repeat split; auto; lra.
Qed.

Lemma maximum_ok x y a b : x in: a -> y in: b -> Rmax x y in: maximum a b.
Proof.
  intros; replace (Rmax x y) with (- Rmin (- x) (- y)) by (rewrite Rmin_opp; lra).
  apply negative_ok, minimum_ok; now apply negative_ok.
Qed.

Lemma at_most_ok x y a b : at_most a b = true -> x in: a -> y in: b -> x <= y.
Proof.
  intros E ? ?; open_ends.
  revert E; simpl; compare_ends; [lra | easy].
Qed.

Lemma less_than_ok x y a b : less_than a b = true -> x in: a -> y in: b -> x < y.
Proof.
  intros E ? ?; open_ends.
  revert E; simpl; compare_ends; [lra | easy].
Qed.

Lemma is_zero_ok x a : is_zero a = true -> x in: a -> x = 0.
Proof. intros [A B]%andb_prop H; apply Rle_antisym; eauto using at_most_ok, zero_ok. Qed.

Lemma is_nonzero_ok x a : is_nonzero a = true -> x in: a -> x <> 0.
Proof.
  intros [A|A]%orb_prop H; [apply Rgt_not_eq; unfold Rgt | apply Rlt_not_eq];
    eauto using less_than_ok, zero_ok.
Qed.

Lemma over_positive_ok x y a b : x in: a -> y in: b -> x / y in: over_positive a b.
Proof.
  intros; open_ends.
  unfold over_positive; compare_ends; try easy;
    assert (x = x / y * y) by (field; lra); set (q := x / y) in *; clearbody q; subst x;
    destruct (Rle_or_lt 0 q);
    (apply from_ends_ok; [apply div_down_ok | apply div_up_ok]); auto; nra.
Qed.

Lemma quotient_ok x y a b : x in: a -> y in: b -> x / y in: quotient a b.
Proof.
  intros A B; unfold quotient; destruct (less_than b zero) eqn:E; [|now apply over_positive_ok].
  pose proof (less_than_ok _ _ _ _ E B zero_ok); replace (x / y) with (- x / - y) by (field; lra).
  apply over_positive_ok; now apply negative_ok.
Qed.

(** ** Rationals *)
Definition enclose_range (lo hi : Q) :=
  let l := near lo in let l := if Qle_bool (to_Q l) lo then l else next_down l in
  let h := near hi in let h := if Qle_bool hi (to_Q h) then h else next_up h in
  if Qle_bool (to_Q l) lo && Qle_bool hi (to_Q h) then from_ends l h else Whole.
Definition enclose q := enclose_range q q.

Lemma Qle_ok p q : Qle_bool p q = true -> Q2R p <= Q2R q.
Proof. now intros H%Qle_bool_iff%Qle_Rle. Qed.
Lemma Qlt_ok p q : Qle_bool p q = false -> Q2R q < Q2R p.
Proof. intros H; apply Qlt_Rlt, Qnot_le_lt; rewrite <- Qle_bool_iff; now rewrite H. Qed.

Lemma enclose_range_ok lo hi x : Q2R lo <= x <= Q2R hi -> x in: enclose_range lo hi.
Proof.
  intros H; unfold enclose_range; cbv zeta; destruct (_ && _) eqn:E; [|easy].
  apply andb_prop in E as [L%Qle_ok U%Qle_ok]; rewrite to_Q_ok in L, U.
  apply from_ends_ok; intros _; lra.
Qed.

Lemma enclose_ok q : Q2R q in: enclose q.
Proof. apply enclose_range_ok; lra. Qed.
