(** The facts about one rounding that the other files use. Only this file opens Flocq's lemmas. *)
From Coq Require Export Lra Lia Psatz.
From Flocq Require Import Core Relative Plus_error.
From Ulpgauge Require Export Tape.

Ltac by_format := pose proof admissible; lia.

(** Shows [0 <= a * b * ...] factor by factor. *)
Ltac positive :=
  repeat match goal with |- 0 <= _ * _ => apply Rmult_le_pos end;
  auto using Rabs_pos, sqrt_pos; try lra; nra.

(** The hypotheses are not vacuous. *)
Example binary32 : formats.
Proof. refine (Build_formats 24 (-126) 127 53 (-1022) 1023 _); lia. Qed.
Example binary64 : formats.
Proof. refine (Build_formats 53 (-1022) 1023 53 (-16382) 16383 _); lia. Qed.

Lemma abs_bounds x : - Rabs x <= x <= Rabs x.
Proof. split_Rabs; lra. Qed.

Lemma abs_le x y : Rabs x <= y <-> - y <= x <= y.
Proof. split; intros; split_Rabs; lra. Qed.

Section Rounding.
Context {F : formats}.

(** The unit roundoff, the sharp bound on a relative error, and the smallest subnormal. *)
Definition u := eps / 2.
Definition v := u / (1 + u).
Definition step := bpow radix2 (emin - prec + 1).

Local Instance prec_positive : Prec_gt_0 prec.
Proof. unfold Prec_gt_0; by_format. Qed.
Local Instance wide_prec_positive : Prec_gt_0 wide_prec.
Proof. unfold Prec_gt_0; by_format. Qed.

Lemma eps_u : eps = 2 * u.
Proof. unfold u; lra. Qed.

Lemma u_bpow : u = bpow radix2 (- prec).
Proof. unfold u, eps, Z.sub; rewrite bpow_plus; simpl (bpow _ 1); lra. Qed.

Lemma u_range : 0 < u <= / 256.
Proof.
  rewrite u_bpow; split; [apply bpow_gt_0|].
  apply (bpow_le radix2 _ (-8)); by_format.
Qed.

Lemma v_u : v * (1 + u) = u.
Proof. pose proof u_range; unfold v; field; lra. Qed.

Lemma v_range : 0 < v <= u.
Proof. pose proof u_range; pose proof v_u; nra. Qed.

Lemma tiny_range : 0 < tiny <= / 2.
Proof. split; [apply bpow_gt_0 | apply (bpow_le radix2 _ (-1)); by_format]. Qed.

Lemma step_tiny : step = eps * tiny.
Proof. unfold step, eps, tiny; rewrite <- bpow_plus; f_equal; lia. Qed.

Lemma step_range : 0 < step <= tiny.
Proof. rewrite step_tiny, eps_u; pose proof u_range; pose proof tiny_range; nra. Qed.

Lemma u_ro_u : u_ro radix2 prec = u.
Proof. unfold u_ro, u, eps; replace (- prec + 1)%Z with (1 - prec)%Z by lia; lra. Qed.

Lemma two_tiny : bpow radix2 (emin - prec + 1 + prec) = 2 * tiny.
Proof. replace (_ + prec)%Z with (1 + emin)%Z by lia; now rewrite bpow_plus. Qed.

Lemma float_rnd x : is_float (rnd x).
Proof. apply generic_format_round; auto with typeclass_instances. Qed.
Lemma float_0 : is_float 0.
Proof. apply generic_format_0. Qed.
Lemma float_1 : is_float 1.
Proof. apply (generic_format_FLT_bpow radix2 _ _ 0); by_format. Qed.
Lemma float_opp x : is_float x -> is_float (- x).
Proof. apply generic_format_opp. Qed.
Lemma float_abs x : is_float x -> is_float (Rabs x).
Proof. apply generic_format_abs. Qed.

Lemma rnd_float x : is_float x -> rnd x = x.
Proof. apply round_generic; auto with typeclass_instances. Qed.
Lemma rnd_le x y : x <= y -> rnd x <= rnd y.
Proof. apply round_le; auto with typeclass_instances. Qed.
Lemma rnd_ge x y : is_float x -> x <= y -> x <= rnd y.
Proof. intros Fx H; rewrite <- (rnd_float x Fx); now apply rnd_le. Qed.

Lemma rnd_nearest x y : is_float y -> Rabs (rnd x - x) <= Rabs (y - x).
Proof. apply (round_N_pt radix2 (FLT_exp (emin - prec + 1) prec)). Qed.

Lemma rnd_normal x : tiny <= Rabs x -> Rabs (rnd x - x) <= v * Rabs x.
Proof.
  intros H; unfold rnd, v; rewrite round_FLT_FLX, <- u_ro_u.
  - apply relative_error_N_FLX'; by_format.
  - now replace (_ - 1)%Z with emin by lia.
Qed.

(** Up to twice [tiny] the spacing is that of the subnormals. *)
Lemma rnd_small x : Rabs x < 2 * tiny -> Rabs (rnd x - x) <= u * tiny.
Proof.
  intros H; eapply Rle_trans; [apply error_le_half_ulp; auto with typeclass_instances|].
  rewrite ulp_FLT_small; auto with typeclass_instances; [|now rewrite two_tiny].
  fold step; rewrite step_tiny, eps_u; lra.
Qed.

Lemma small_sum_exact x y :
  is_float x -> is_float y -> Rabs (x + y) < 2 * tiny -> rnd (x + y) = x + y.
Proof.
  intros Fx Fy H; apply rnd_float, FLT_format_plus_small; auto with typeclass_instances.
  rewrite Z.add_comm, two_tiny; lra.
Qed.

Lemma rnd_sum x y : is_float x -> is_float y -> Rabs (rnd (x + y) - (x + y)) <= u * Rabs (x + y).
Proof.
  intros Fx Fy; pose proof v_range; pose proof tiny_range; pose proof (Rabs_pos (x + y)).
  destruct (Rlt_le_dec (Rabs (x + y)) (2 * tiny)).
  - rewrite small_sum_exact, Rminus_diag_eq, Rabs_R0 by easy; nra.
  - eapply Rle_trans; [apply rnd_normal|]; nra.
Qed.

Lemma rnd_within_one x : Rabs x <= 1 -> Rabs (rnd x - x) <= u / 2.
Proof.
  intros H; pose proof u_range; destruct (Req_dec (Rabs x) 1) as [E|E].
  - rewrite rnd_float, Rminus_diag_eq, Rabs_R0; try lra.
    apply generic_format_abs_inv; rewrite E; apply float_1.
  - destruct (Req_dec x 0) as [->|Nx].
    { rewrite (rnd_float 0 float_0), Rminus_0_r, Rabs_R0; lra. }
    eapply Rle_trans; [apply error_le_half_ulp; auto with typeclass_instances|].
    enough (ulp radix2 (FLT_exp (emin - prec + 1) prec) x <= u) by lra.
    rewrite ulp_neq_0, u_bpow by easy; apply bpow_le.
    assert (mag radix2 x <= 0)%Z by (apply mag_le_bpow; simpl; lra).
    unfold cexp, FLT_exp; by_format.
Qed.

Lemma float_gap x y : is_float x -> is_float y -> 0 < x < y -> x <= y * (1 - u).
Proof.
  intros Fx Fy [Px L]; pose proof u_range.
  assert (S : succ radix2 (FLT_exp (emin - prec + 1) prec) x <= y)
    by (apply succ_le_lt; auto with typeclass_instances).
  rewrite succ_eq_pos in S by lra.
  assert (B := id_p_ulp_le_bpow radix2 (FLT_exp (emin - prec + 1) prec) x (mag radix2 x) Px Fx).
  assert (M := bpow_mag_gt radix2 x); rewrite Rabs_pos_eq in M by lra; specialize (B M).
  assert (bpow radix2 (mag radix2 x) * u <= ulp radix2 (FLT_exp (emin - prec + 1) prec) x).
  { rewrite ulp_neq_0, u_bpow, <- bpow_plus by lra; apply bpow_le; unfold cexp, FLT_exp; lia. }
  nra.
Qed.

Lemma float_multiple x : is_float x -> exists n, x = IZR n * step.
Proof.
  intros Fx; apply generic_format_FIX_FLT, FIX_format_generic in Fx.
  destruct Fx as [[n e] -> E]; simpl in E; subst e; now exists n.
Qed.

(** ** The wide format *)
Definition wide_u := / 9007199254740992. (* 2^-53 *)

Lemma wide_le x y : x <= y -> rnd_wide x <= rnd_wide y.
Proof. apply round_le; auto with typeclass_instances. Qed.
Lemma wide_0 : rnd_wide 0 = 0.
Proof. apply round_0; auto with typeclass_instances. Qed.
Lemma wide_opp x : rnd_wide (- x) = - rnd_wide x.
Proof. apply round_NE_opp. Qed.

Lemma wide_dyadic n e :
  (Z.abs n < 2 ^ 53)%Z -> (-53 <= e)%Z -> rnd_wide (IZR n * bpow radix2 e) = IZR n * bpow radix2 e.
Proof.
  intros Hn He; apply round_generic; auto with typeclass_instances.
  apply generic_format_FLT; exists (Float radix2 n e); [easy | | simpl; by_format].
  apply Z.lt_le_trans with (1 := Hn), (Zpower_le radix2); by_format.
Qed.

Lemma wide_multiple n : exists m, rnd_wide (IZR n * (step * step)) = IZR m * (step * step).
Proof.
  unfold step; rewrite <- bpow_plus; apply round_repr_same_exp; auto with typeclass_instances.
Qed.

(** A product of four subnormals is still a normal wide number. *)
Lemma wide_normal x : step ^ 4 / 2 <= Rabs x -> Rabs (rnd_wide x - x) <= wide_u * Rabs x.
Proof.
  intros H; eapply Rle_trans; [apply relative_error_N_FLT; [by_format|]|].
  - apply Rle_trans with (2 := H); unfold step, Rdiv; simpl pow.
    change (/ 2) with (bpow radix2 (-1)); rewrite Rmult_1_r, <- !bpow_plus; apply bpow_le;
    by_format.
  - apply Rmult_le_compat_r; [apply Rabs_pos|]; change (/ 2) with (bpow radix2 (-1)).
    rewrite <- bpow_plus; apply (bpow_le radix2 _ (-53)); by_format.
Qed.
End Rounding.
