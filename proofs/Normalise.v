(** A component of a normalised quaternion is within 7/4 eps, to first order.

    The sum of squares errs by 4u and its root by 2u + u. The computed norm is never below the
    component, so the quotient is at most 1 and its rounding adds u/2, not u. *)
From Ulpgauge Require Export Dot.

Section Normalise.
Context {F : formats}.

Lemma rnd_relative x : tiny <= x -> x * (1 - v) <= rnd x <= x * (1 + v).
Proof.
  intros H; pose proof tiny_range; generalize (rnd_normal x);
  rewrite (Rabs_pos_eq x), abs_le by lra; lra.
Qed.

Lemma root_covers x s :
  is_float x -> 0 <= x -> 4 * tiny <= s -> rnd (x * x) <= s -> x <= rnd (sqrt s).
Proof.
  intros Fx Px Large Hs; pose proof tiny_range as Ht; pose proof u_range as Hu.
  pose proof v_range as Hv; pose proof v_u as Huv.
  pose proof (sqrt_pos s) as Pr; assert (R := sqrt_sqrt s ltac:(lra)); set (r := sqrt s) in *.
  destruct (Rle_lt_dec x r) as [|L]; [now apply rnd_ge|].
  apply Rnot_lt_le; intros N.
  assert (Tr : tiny <= r) by (apply le_of_squares; nra).
  assert (Pn : 0 < rnd r) by (pose proof (rnd_relative r Tr); clear - H Hu Hv Ht Tr; nra).
  pose proof (float_gap _ _ (float_rnd r) Fx (conj Pn N)) as Gap.
  pose proof (rnd_nearest r x Fx) as Near; rewrite (Rabs_pos_eq (x - r)), abs_le in Near by lra.
  assert (X : s < x * x) by (clear - R L Pr; nra).
  pose proof (rnd_relative (x * x) ltac:(lra)) as Square.
  assert (r * r <= x * (1 - u / 2) * (x * (1 - u / 2))) by (apply Rmult_le_compat; lra).
  assert (0 < x * x * (u - v - u * u / 4)); [|lra].
  apply Rmult_lt_0_compat; [lra|]. assert (u / 2 < v) by (clear - Hu Hv Huv; nra).
  clear - H0 Hu Huv; nra.
Qed.

Definition squares w x y z := rnd (sum3 (w * w) (x * x) (y * y) + rnd (z * z)).

Lemma squares_cover w x y z c : In c [w; x; y; z] -> rnd (c * c) <= squares w x y z.
Proof.
  assert (P : forall a, 0 <= rnd (a * a)) by (intros; apply rnd_ge; [apply float_0 | nra]).
  assert (S : forall a b, 0 <= rnd a -> 0 <= rnd b ->
                          rnd a <= rnd (rnd a + rnd b) /\ rnd b <= rnd (rnd a + rnd b))
    by (split; apply rnd_ge; auto using float_rnd; lra).
  destruct (S _ _ (P w) (P x)) as [A A'].
  destruct (S _ _ (Rle_trans _ _ _ (P w) A) (P y)) as [B B'].
  destruct (S _ _ (Rle_trans _ _ _ (P y) B') (P z)) as [C C'].
  unfold squares, sum3; intros [<-|[<-|[<-|[<-|[]]]]]; lra.
Qed.

Lemma norm_error w x y z : Forall is_float [w; x; y; z] ->
  let s := w * w + x * x + y * y + z * z in tiny <= eps * s ->
  4 * tiny <= squares w x y z /\ 0 < sqrt s /\
  Rabs (rnd (sqrt (squares w x y z)) - sqrt s) <= (3 * u + 12 * u * u) * sqrt s.
Proof.
  intros H s Large; rewrite !Forall_cons_iff in H.
  assert (E := dot4_error w w x x y y z z ltac:(rewrite !Forall_cons_iff; tauto)); clear H.
  unfold size3 in E; rewrite !(Rabs_pos_eq (_ * _)) in E by apply square_pos.
  fold (squares w x y z) s in E; set (t := squares w x y z) in *; clearbody s t.
  pose proof tiny_range as Ht; pose proof u_range as Hu; pose proof v_range as Hv.
  rewrite eps_u in *; apply abs_le in E; assert (Ps : 0 < s) by (clear E; nra).
  assert (U1 : 0 <= u * s <= s / 256) by (clear - Hu Ps; nra).
  assert (U2 : 0 <= u * u * s <= u * s / 256) by (clear - Hu U1; nra).
  assert (U3 : 0 <= u * u * u * s <= u * u * s / 256) by (clear - Hu U2; nra).
  assert (U4 : 0 <= u * u * u * u * s <= u * u * u * s / 256) by (clear - Hu U3; nra).
  assert (u * tiny <= u * (2 * u * s)) by (apply Rmult_le_compat_l; lra).
  pose proof (sqrt_lt_R0 s Ps) as Pn; assert (N := sqrt_sqrt s ltac:(lra)); set (n := sqrt s) in *.
  pose proof (sqrt_pos t) as Pr; assert (R := sqrt_sqrt t ltac:(lra)); set (r := sqrt t) in *.
  assert (V1 : 0 <= u * n <= n / 256) by (clear - Hu Pn; nra).
  assert (V2 : 0 <= u * u * n <= u * n / 256) by (clear - Hu V1; nra).
  assert (V3 : 0 <= u * u * u * n <= u * u * n / 256) by (clear - Hu V2; nra).
  assert (Lo : n * (1 - 2 * u - 19 / 2 * u * u) <= r)
    by (apply le_of_squares; rewrite <- N in *; lra).
  assert (Hi : r <= n * (1 + 2 * u + 19 / 2 * u * u))
    by (apply le_of_squares; rewrite <- N in *; lra).
  assert (Tr : tiny <= r)
    by (apply le_of_squares; [lra|]; assert (tiny * tiny <= tiny) by (clear - Ht; nra); lra).
  pose proof (rnd_relative r Tr).
  assert (r * v <= n * (1 + 2 * u + 19 / 2 * u * u) * u) by (apply Rmult_le_compat; lra).
  rewrite abs_le; lra.
Qed.

Theorem normalise_error w x y z c : Forall is_float [w; x; y; z] -> In c [w; x; y; z] ->
  let n := sqrt (w * w + x * x + y * y + z * z) in let computed := rnd (sqrt (squares w x y z)) in
  tiny <= eps * (w * w + x * x + y * y + z * z) ->
  n <> 0 /\ computed <> 0 /\ Rabs (rnd (c / computed) - c / n) <= eps * (7 / 4 + 3 * eps).
Proof.
  intros H I n m Large; destruct (norm_error w x y z H Large) as (T & Pn & E); fold n m in Pn, E.
  assert (C : Rabs c <= m).
  { apply root_covers; auto using Rabs_pos.
    - apply float_abs; rewrite Forall_forall in H; auto.
    - rewrite abs_square; now apply squares_cover. }
  clearbody n m; clear H I T Large; pose proof u_range as Hu.
  assert (Pm : 0 < m) by (apply abs_le in E; assert (3 * u + 12 * u * u < 1) by nra; nra).
  repeat split; try lra.
  assert (Q : Rabs (c / m) <= 1).
  { apply abs_le in C; apply abs_le; assert (c / m * m = c) by (field; lra); clear E; nra. }
  pose proof (rnd_within_one _ Q) as Last.
  assert (D : Rabs (c / m - c / n) <= 1 * (3 * u + 12 * u * u)).
  { replace (c / m - c / n) with (c / m * - ((m - n) / n)) by (field; lra).
    rewrite Rabs_mult, Rabs_Ropp; apply Rmult_le_compat; auto using Rabs_pos.
    unfold Rdiv; rewrite Rabs_mult, Rabs_inv, (Rabs_pos_eq n) by lra.
    apply Rmult_le_reg_r with n; [easy|]; rewrite Rmult_assoc, Rinv_l; lra. }
  rewrite eps_u, abs_le in *; lra.
Qed.
End Normalise.
