(** The values of Coq's primitive doubles, and tests that an operation on them is exact. *)
From Coq Require Import Floats Bool.
From Flocq Require Import BinarySingleNaN PrimFloat Pff2Flocq Mult_error.
From Interval Require Xreal Basic Primitive_ops.
From Coq Require Import Reals QArith Qreals Lra Lia Psatz.
From Flocq Require Import Core.
Import Primitive_ops.
Open Scope R_scope.

Notation float64 := PrimFloat.float.
Notation is_real := PrimitiveFloat.real.
Notation two_to := (bpow radix2).
Definition finite (f : float64) := is_real f = true.
Definition value (f : float64) := B2R (Prim2B f).
Local Notation nearest := (round radix2 (FLT_exp (-1074) 53) ZnearestE).
Local Instance bits : Prec_gt_0 53 := eq_refl.

Lemma finite_B f : finite f <-> is_finite (Prim2B f) = true.
Proof.
  unfold finite; rewrite PrimitiveFloat.real_correct, PrimitiveFloat.toX_Prim2B.
  now destruct (Prim2B f).
Qed.

Lemma finite_X f : finite f -> PrimitiveFloat.toX f = Xreal.Xreal (value f).
Proof.
  intros H%finite_B; rewrite PrimitiveFloat.toX_Prim2B; now apply PrimitiveFloat.B2R_BtoX.
Qed.

Lemma value_format f : generic_format radix2 (FLT_exp (-1074) 53) (value f).
Proof. apply (generic_format_B2R 53 1024). Qed.

(** ** Doubles as rationals *)
Definition power (e : Z) : Q :=
  match e with Z0 => 1 | Zpos p => Z.pow_pos 2 p # 1 | Zneg p => / (Z.pow_pos 2 p # 1) end.

Lemma whole_Q n : Q2R (n # 1) = IZR n.
Proof. unfold Q2R; simpl; lra. Qed.

Lemma power_ok e : Q2R (power e) = two_to e.
Proof.
  destruct e; unfold power; rewrite ?Q2R_inv, ?whole_Q; try easy.
  pose proof (Zpower_pos_gt_0 2 p); unfold Qeq; simpl; lia.
Qed.

Definition to_Q (f : float64) : Q :=
  match Prim2SF f with S754_finite s m e => (cond_Zopp s (Zpos m) # 1) * power e | _ => 0 end.

Lemma to_Q_ok f : Q2R (to_Q f) = value f.
Proof.
  unfold to_Q, value; rewrite <- B2SF_Prim2B; destruct (Prim2B f); try apply (whole_Q 0).
  cbn [B2SF]; now rewrite Q2R_mult, power_ok, whole_Q.
Qed.

Lemma value_is f q : Qeq_bool (to_Q f) q = true -> value f = Q2R q.
Proof. intros H%Qeq_bool_eq; rewrite <- to_Q_ok; now apply Qeq_eqR. Qed.

Lemma value_0 : value 0 = 0.
Proof. now rewrite (value_is _ 0), whole_Q. Qed.

(** ** Signs and comparisons *)
Lemma value_opp a : value (- a) = - value a.
Proof. unfold value; now rewrite opp_equiv, B2R_Bopp. Qed.
Lemma finite_opp a : finite (- a) <-> finite a.
Proof. now rewrite !finite_B, opp_equiv, is_finite_Bopp. Qed.
Lemma value_abs a : value (PrimFloat.abs a) = Rabs (value a).
Proof. unfold value; now rewrite abs_equiv, B2R_Babs. Qed.
Lemma finite_abs a : finite (PrimFloat.abs a) <-> finite a.
Proof. now rewrite !finite_B, abs_equiv, is_finite_Babs. Qed.

Lemma le_spec a b : finite a -> finite b ->
  BoolSpec (value a <= value b) (value b < value a) (a <=? b)%float.
Proof.
  intros A%finite_B B%finite_B; rewrite leb_equiv, Bleb_correct by easy.
  case Rle_bool_spec; now constructor.
Qed.

Lemma lt_spec a b : finite a -> finite b ->
  BoolSpec (value a < value b) (value b <= value a) (a <? b)%float.
Proof.
  intros A%finite_B B%finite_B; rewrite ltb_equiv, Bltb_correct by easy.
  case Rlt_bool_spec; now constructor.
Qed.

Lemma eq_ok a b : (a =? b)%float = true -> finite b -> finite a /\ value a = value b.
Proof.
  rewrite eqb_equiv, !finite_B; intros E B.
  assert (A : is_finite (Prim2B a) = true)
    by now destruct (Prim2B a) as [|[]| |], (Prim2B b).
  split; [easy|]; revert E; rewrite Beqb_correct by easy; now case Req_bool_spec.
Qed.

(** ** Exact results *)
Lemma not_overflow (f : binary_float prec emax) s :
  is_finite f = true -> B2SF f <> binary_overflow prec emax mode_NE s.
Proof. now destruct f. Qed.

Lemma value_add a b : finite a -> finite b -> finite (a + b) ->
  value (a + b) = nearest (value a + value b).
Proof.
  unfold value; rewrite !finite_B, add_equiv; intros A B S.
  generalize (Bplus_correct _ _ Hprec Hmax mode_NE _ _ A B).
  case Rlt_bool; intros [H _]; [exact H | now apply not_overflow in H].
Qed.

Lemma value_sub a b : finite a -> finite b -> finite (a - b) ->
  value (a - b) = nearest (value a - value b).
Proof.
  unfold value; rewrite !finite_B, sub_equiv; intros A B S.
  generalize (Bminus_correct _ _ Hprec Hmax mode_NE _ _ A B).
  case Rlt_bool; intros [H _]; [exact H | now apply not_overflow in H].
Qed.

Lemma value_mul a b : finite (a * b) -> value (a * b) = nearest (value a * value b).
Proof.
  unfold value; rewrite finite_B, mul_equiv; intros S.
  generalize (Bmult_correct _ _ Hprec Hmax mode_NE (Prim2B a) (Prim2B b)).
  case Rlt_bool; intros H; [apply H | now apply not_overflow in H].
Qed.

Definition exact_add (a b : float64) :=
  let s := (a + b)%float in if (s - a =? b)%float then (s - b =? a)%float else false.

(** Dekker's fast two-sum finds no error. *)
Lemma no_residual a b : Rabs (value b) <= Rabs (value a) ->
  nearest (nearest (value a + value b) - value a) = value b ->
  nearest (value a + value b) = value a + value b.
Proof.
  intros L E; etransitivity;
    [|apply (Fast2Sum_correct (-1074) 53 (fun n => negb (Z.even n)));
      auto using value_format; try lia].
  - rewrite <- (Ropp_minus_distr _ (value a)), round_NE_opp, E, Rplus_opp_r, round_0;
      auto with typeclass_instances; lra.
  - intros n; rewrite Z.even_opp, Z.even_add; now destruct (Z.even n).
Qed.

Lemma exact_add_ok a b : exact_add a b = true -> finite a -> finite b -> finite (a + b) ->
  value (a + b) = value a + value b.
Proof.
  unfold exact_add; destruct (_ =? b)%float eqn:E; [|easy]; intros G A B S.
  destruct (eq_ok _ _ E B) as [? E'], (eq_ok _ _ G A) as [? G'].
  rewrite value_sub in E', G' by easy; rewrite value_add in * by easy.
  destruct (Rle_or_lt (Rabs (value b)) (Rabs (value a))); [now apply no_residual|].
  rewrite Rplus_comm in *; apply no_residual; lra.
Qed.

Definition mantissa (a : float64) := fst (frshiftexp a).

Lemma mantissa_ok a : finite a -> exists e, value a = value (mantissa a) * two_to e.
Proof.
  unfold mantissa, value; intros A%finite_B; generalize (frshiftexp_equiv a).
  destruct (frshiftexp a) as [m e]; cbn [fst]; intros E.
  generalize (Bfrexp_correct _ _ Hprec (Prim2B a)).
  destruct (Prim2B a); try easy.
  - injection E as -> _; exists 0%Z; simpl; lra.
  - rewrite <- E; intros H; eexists; now apply H.
Qed.

Definition is_power (a : float64) := (PrimFloat.abs (mantissa a) =? 0.5)%float.

Lemma is_power_ok a : is_power a = true -> finite a -> exists e, Rabs (value a) = two_to e.
Proof.
  intros [_ H]%eq_ok [e ->]%mantissa_ok; [|easy]; exists (-1 + e)%Z.
  rewrite value_abs, (value_is 0.5 (power (-1))), power_ok in H by easy.
  now rewrite Rabs_mult, H, bpow_plus, Rabs_pos_eq by apply bpow_ge_0.
Qed.

Lemma shift_format emin p x y e : Prec_gt_0 p -> Rabs x = two_to e ->
  generic_format radix2 (FLT_exp emin p) y -> generic_format radix2 (FLX_exp p) (x * y).
Proof.
  intros P X Y; apply generic_format_abs_inv; rewrite Rabs_mult, X, Rmult_comm.
  eapply mult_bpow_exact_FLX, generic_format_abs, generic_format_FLX_FLT, Y.
Qed.

Definition exact_mul (a b : float64) :=
  if (0x1p-1022 <? PrimFloat.abs (a * b))%float then if is_power a then true else is_power b
  else if (a =? 0)%float then true else (b =? 0)%float.

Lemma exact_mul_ok a b : exact_mul a b = true -> finite a -> finite b -> finite (a * b) ->
  value (a * b) = value a * value b.
Proof.
  unfold exact_mul; intros H A B S; rewrite value_mul by easy.
  apply round_generic; auto with typeclass_instances; revert H.
  destruct (lt_spec 0x1p-1022 (PrimFloat.abs (a * b))) as [L|_]; [easy | now apply finite_abs | |].
  - rewrite value_abs, value_mul, (value_is _ (power (-1022))), power_ok in L by easy.
    intros H; apply generic_format_FLT_FLX.
    + apply Rnot_lt_le; intros N; apply (Rlt_not_le _ _ L), abs_round_le_generic;
        auto with typeclass_instances; [now apply generic_format_FLT_bpow | now left].
    + destruct (is_power a) eqn:P; [|rewrite Rmult_comm];
        [destruct (is_power_ok a) as [e E] | destruct (is_power_ok b) as [e E]]; auto;
        apply (shift_format _ _ _ _ _ bits E (value_format _)).
  - destruct (a =? 0)%float eqn:Z; intros H; [clear H; rename Z into H|];
      destruct (eq_ok _ _ H eq_refl) as [_ ->]; rewrite value_0, ?Rmult_0_l, ?Rmult_0_r;
      apply generic_format_0.
Qed.
