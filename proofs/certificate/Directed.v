(** Directed rounding on Coq's primitive doubles.

    Coq Interval's operations always step outward, so [0, 1] * [0, 1] passes 1, and that doubles
    the half ulp. When [tight] is set, the operations here first try to show that the nearest double
    is exact, and use Interval's only if they cannot.
    An end that is not finite says nothing. *)
From Coq Require Import Floats.
From Interval Require Xreal Basic Primitive_ops.
From Coq Require Import Reals QArith Lra.
From Ulpgauge Require Export Doubles.
Import Primitive_ops.
Open Scope R_scope.

Definition above (f : float64) (r : R) := finite f -> r <= value f.
Definition below (f : float64) (r : R) := finite f -> value f <= r.

Lemma below_opp f r : above f (- r) -> below (- f) r.
Proof. unfold above, below; rewrite finite_opp, value_opp; intuition lra. Qed.

Lemma above_X f r : Basic.le_upper (Xreal.Xreal r) (PrimitiveFloat.toX f) -> above f r.
Proof. intros H A; now rewrite finite_X in H. Qed.

Lemma valid f : finite f -> PrimitiveFloat.valid_ub f = true /\ PrimitiveFloat.valid_lb f = true.
Proof.
  unfold finite.
  rewrite PrimitiveFloat.valid_ub_correct, PrimitiveFloat.valid_lb_correct,
    PrimitiveFloat.classify_correct; now destruct (PrimitiveFloat.classify f).
Qed.

Ltac by_signs a b A B :=
  unfold PrimitiveFloat.is_non_neg, PrimitiveFloat.is_non_pos, PrimitiveFloat.is_non_neg_real,
    PrimitiveFloat.is_non_pos_real, PrimitiveFloat.is_pos_real;
  rewrite !finite_X by easy; destruct (valid a A), (valid b B);
  destruct (Rle_or_lt 0 (value a)) as [|?%Rlt_le], (Rle_or_lt 0 (value b)) as [|?%Rlt_le]; tauto.

Definition add_up (tight : bool) (a b : float64) :=
  if (if tight then exact_add a b else false) then (a + b)%float
  else PrimitiveFloat.add_UP 53%Z a b.
Definition mul_up (tight : bool) (a b : float64) :=
  if (if tight then exact_mul a b else false) then (a * b)%float
  else PrimitiveFloat.mul_UP 53%Z a b.
Definition is_product (a b p : float64) := if (a * b =? p)%float then exact_mul a b else false.
Definition div_up (a b : float64) :=
  let q := (a / b)%float in if is_product q b a then q else PrimitiveFloat.div_UP 53%Z a b.
Definition root_or (other a : float64) :=
  let r := PrimFloat.abs (PrimFloat.sqrt a) in if is_product r r a then r else other.
Definition sqrt_up a := root_or (PrimitiveFloat.sqrt_UP 53%Z a) a.
Definition sqrt_down a := root_or (PrimitiveFloat.sqrt_DN 53%Z a) a.
Definition add_down tight a b := (- add_up tight (- a) (- b))%float.
Definition mul_down tight a b := (- mul_up tight (- a) b)%float.
Definition div_down a b := (- div_up (- a) b)%float.

Lemma add_up_ok t a b r : finite a -> finite b -> r <= value a + value b -> above (add_up t a b) r.
Proof.
  intros A B L S; apply (Rle_trans _ _ _ L); revert S; unfold add_up.
  destruct (if t then _ else _) eqn:E.
  - destruct t; [|easy]; intros S; rewrite exact_add_ok; auto; lra.
  - apply above_X; destruct (PrimitiveFloat.add_UP_correct 53%Z a b) as [_ H]; try now apply valid.
    now rewrite (finite_X a), (finite_X b) in H.
Qed.

Lemma mul_up_ok t a b r : finite a -> finite b -> r <= value a * value b -> above (mul_up t a b) r.
Proof.
  intros A B L S; apply (Rle_trans _ _ _ L); revert S; unfold mul_up.
  destruct (if t then _ else _) eqn:E.
  - destruct t; [|easy]; intros S; rewrite exact_mul_ok; auto; lra.
  - apply above_X; destruct (PrimitiveFloat.mul_UP_correct 53%Z a b) as [_ H]; [by_signs a b A B|].
    now rewrite (finite_X a), (finite_X b) in H.
Qed.

Lemma is_product_ok a b p : is_product a b p = true -> finite a -> finite b -> finite p ->
  value p = value a * value b.
Proof.
  unfold is_product; destruct (_ =? _)%float eqn:E; [|easy]; intros H A B P.
  destruct (eq_ok _ _ E P) as [? <-]; now apply exact_mul_ok.
Qed.

Lemma div_up_ok a b r : finite a -> finite b -> 0 < value b -> r * value b <= value a ->
  above (div_up a b) r.
Proof.
  intros A B P L S; apply Rle_trans with (value a / value b).
  { apply Rmult_le_reg_r with (1 := P); unfold Rdiv; rewrite Rmult_assoc, Rinv_l; lra. }
  revert S; unfold div_up; destruct (is_product _ _ _) eqn:E.
  - intros S; rewrite (is_product_ok _ _ _ E) by easy; right; field; lra.
  - apply above_X; destruct (PrimitiveFloat.div_UP_correct 53%Z a b) as [_ H]; [by_signs a b A B|].
    rewrite (finite_X a), (finite_X b) in H by easy; cbn [Xreal.Xbind2] in H.
    unfold Xreal.Xdiv' in H; now rewrite Xreal.is_zero_false in H by lra.
Qed.

Lemma root_or_ok (P : R -> Prop) other a : finite a -> P (sqrt (value a)) ->
  (finite other -> P (value other)) -> finite (root_or other a) -> P (value (root_or other a)).
Proof.
  unfold root_or; destruct (is_product _ _ _) eqn:E; [|easy]; intros A H _ S.
  rewrite (is_product_ok _ _ _ E), sqrt_square in H; auto; rewrite value_abs; apply Rabs_pos.
Qed.

Lemma sqrt_up_ok a r : finite a -> r <= value a -> above (sqrt_up a) (sqrt r).
Proof.
  intros A L%sqrt_le_1_alt; refine (root_or_ok (Rle (sqrt r)) _ a A L _); intros S.
  apply (Rle_trans _ _ _ L); revert S; apply above_X.
  destruct (PrimitiveFloat.sqrt_UP_correct 53%Z a) as [_ H]; now rewrite (finite_X a) in H.
Qed.

Lemma sqrt_down_ok a r : finite a -> value a <= r -> below (sqrt_down a) (sqrt r).
Proof.
  intros A L%sqrt_le_1_alt; refine (root_or_ok (fun v => v <= sqrt r) _ a A L _); intros S.
  destruct (PrimitiveFloat.sqrt_DN_correct 53%Z a) as [_ H]; [now apply valid|].
  rewrite !finite_X in H by easy; unfold Basic.le_lower in H.
  cbn [Basic.le_upper Xreal.Xbind Xreal.Xsqrt'] in H; lra.
Qed.

Lemma add_down_ok t a b r : finite a -> finite b -> value a + value b <= r ->
  below (add_down t a b) r.
Proof. intros; apply below_opp, add_up_ok; rewrite ?finite_opp, ?value_opp; auto; lra. Qed.

Lemma mul_down_ok t a b r : finite a -> finite b -> value a * value b <= r ->
  below (mul_down t a b) r.
Proof. intros; apply below_opp, mul_up_ok; rewrite ?finite_opp, ?value_opp; auto; lra. Qed.

Lemma div_down_ok a b r : finite a -> finite b -> 0 < value b -> value a <= r * value b ->
  below (div_down a b) r.
Proof. intros; apply below_opp, div_up_ok; rewrite ?finite_opp, ?value_opp; auto; lra. Qed.

(** A double near a rational. Nothing is proved of it: whoever uses it compares the two. *)
Definition near (q : Q) : float64 :=
  let over s n := SF2Prim (SFdiv prec emax (S754_finite s n 0) (S754_finite false (Qden q) 0)) in
  match Qnum q with Z0 => 0%float | Zpos n => over false n | Zneg n => over true n end.
