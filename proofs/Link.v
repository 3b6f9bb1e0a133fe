(** One link: a translation entry of an affine product against [translation_composition] (M7). *)
From Ulpgauge Require Export Dot.

Section Link.
Context {F : formats}.

(** One row of [translation_composition], without its rounding. *)
Definition row_base s t := s + Rmin (Rmax (Rabs t) tiny) (s / eps).

(** Zero is a float, so no rounding more than doubles a term. This needs no underflow term. *)
Lemma sum3_coarse p q r :
  let s := size3 p q r in let g := (1 + u) * (1 + u) in
  Rabs (sum3 p q r - (p + q + r)) <= (2 * g - 1) * s.
Proof.
  unfold sum3, size3; cbv zeta; pose proof u_range as Hu.
  assert (N : forall x, Rabs (rnd x - x) <= Rabs x).
  { intros x; generalize (rnd_nearest x 0 float_0); now rewrite Rminus_0_l, Rabs_Ropp. }
  pose proof (N p) as P; pose proof (N q) as Q; pose proof (N r) as R; clear N.
  pose proof (rnd_sum _ _ (float_rnd p) (float_rnd q)) as A.
  pose proof (rnd_sum _ _ (float_rnd (rnd p + rnd q)) (float_rnd r)) as B.
  pose proof (abs_bounds p); pose proof (abs_bounds q); pose proof (abs_bounds r).
  set (s := Rabs p + Rabs q + Rabs r); apply abs_le in P, Q, R, A, B.
  assert (A' : u * Rabs (rnd p + rnd q) <= u * (2 * s))
    by (apply Rmult_le_compat_l, abs_le; unfold s; lra).
  assert (B' : u * Rabs (rnd (rnd p + rnd q) + rnd r) <= u * (2 * s + u * (2 * s)))
    by (apply Rmult_le_compat_l, abs_le; unfold s in *; lra).
  apply abs_le; unfold s in *; lra.
Qed.

Theorem link_error a p b q c r t : Forall is_float [a; p; b; q; c; r] -> is_float t ->
  Rabs (rnd (sum3 (a * p) (b * q) (c * r) + t) - (a * p + b * q + c * r + t))
    <= (3 + eps) * eps * row_base (size3 (a * p) (b * q) (c * r)) t.
Proof.
  intros H Ft; pose proof (dot3_error _ _ _ _ _ _ H) as Fine; clear H.
  pose proof (sum3_coarse (a * p) (b * q) (c * r)) as Coarse; cbv zeta in Coarse.
  assert (S : Rabs (a * p + b * q + c * r) <= size3 (a * p) (b * q) (c * r)).
  { unfold size3; pose proof (Rabs_triang (a * p + b * q) (c * r)).
    pose proof (Rabs_triang (a * p) (b * q)); lra. }
  assert (Fd : is_float (sum3 (a * p) (b * q) (c * r))) by apply float_rnd.
  set (d := sum3 _ _ _) in *; set (s := size3 _ _ _) in *; set (e := a * p + b * q + c * r) in *.
  clearbody d s e; pose proof u_range as Hu; pose proof tiny_range as Ht; apply abs_le in S.
  assert (Us : 0 <= u * s <= s / 256) by (clear - Hu S; nra).
  assert (0 <= u * u * s <= u * s / 256) by (clear - Hu Us; nra).
  unfold row_base; rewrite eps_u in *; apply abs_le in Coarse, Fine; apply Rmin_case.
  - (* The last sum is charged to the parent's translation. *)
    pose proof (Rmax_l (Rabs t) tiny); pose proof (Rmax_r (Rabs t) tiny); pose proof (abs_bounds t).
    set (m := Rmax _ _) in *; pose proof (rnd_sum d t Fd Ft) as L%abs_le.
    assert (u * Rabs (d + t) <= u * (5 / 2 * s + m)) by (apply Rmult_le_compat_l, abs_le; lra).
    assert (u * tiny <= u * m) by (apply Rmult_le_compat_l; lra).
    assert (0 <= u * m) by positive; assert (0 <= u * u * m) by positive; apply abs_le; lra.
  - (* The last sum at worst loses the link altogether. *)
    pose proof (rnd_nearest (d + t) t Ft) as L%abs_le.
    assert (Rabs (t - (d + t)) <= 2 * (1 + u) * (1 + u) * s) by (apply abs_le; lra).
    replace ((3 + 2 * u) * (2 * u) * (s + s / (2 * u))) with ((3 + 2 * u) * (1 + 2 * u) * s)
      by (field; lra).
    apply abs_le; lra.
Qed.
End Link.
