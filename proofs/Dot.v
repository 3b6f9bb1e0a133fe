(** What the checker gives for the sums that the link, the chain and the quaternions are made of,
    and the Cauchy-Schwarz inequality. *)
From Ulpgauge Require Export Sums.

Ltac rationals := unfold constant, Q2R in *; cbn [fst snd Qnum Qden] in *.

Lemma square_pos x : 0 <= x * x.
Proof. nra. Qed.

Lemma abs_square x : Rabs x * Rabs x = x * x.
Proof. split_Rabs; lra. Qed.

Lemma le_of_squares x y : 0 <= y -> x * x <= y * y -> x <= y.
Proof. nra. Qed.

Definition norm3 a b c := sqrt (a * a + b * b + c * c).
Definition norm4 a b c d := sqrt (a * a + b * b + c * c + d * d).

Lemma norm3_square a b c : norm3 a b c * norm3 a b c = a * a + b * b + c * c.
Proof. apply sqrt_sqrt; nra. Qed.

Lemma norm3_pos a b c : 0 <= norm3 a b c.
Proof. apply sqrt_pos. Qed.

Lemma cauchy4 a b c d p q r s : a * p + b * q + c * r + d * s <= norm4 a b c d * norm4 p q r s.
Proof.
  unfold norm4; rewrite <- sqrt_mult by nra; apply le_of_squares; [apply sqrt_pos|].
  rewrite sqrt_sqrt by positive.
  pose proof (square_pos (a * q - b * p)); pose proof (square_pos (a * r - c * p)).
  pose proof (square_pos (a * s - d * p)); pose proof (square_pos (b * r - c * q)).
  pose proof (square_pos (b * s - d * q)); pose proof (square_pos (c * s - d * r)); lra.
Qed.

Lemma cauchy4_abs a b c d p q r s aa pp :
  aa = a * a + b * b + c * c + d * d -> pp = p * p + q * q + r * r + s * s ->
  Rabs (a * p) + Rabs (b * q) + Rabs (c * r) + Rabs (d * s) <= sqrt aa * sqrt pp.
Proof.
  intros -> ->; rewrite !Rabs_mult; eapply Rle_trans; [apply cauchy4|].
  unfold norm4; rewrite !abs_square; lra.
Qed.

Lemma cauchy3 a b c p q r : a * p + b * q + c * r <= norm3 a b c * norm3 p q r.
Proof.
  generalize (cauchy4 a b c 0 p q r 0); unfold norm4, norm3; now rewrite Rmult_0_l, !Rplus_0_r.
Qed.

Lemma norm3_triangle a b c p q r : norm3 (a + p) (b + q) (c + r) <= norm3 a b c + norm3 p q r.
Proof.
  pose proof (norm3_pos a b c); pose proof (norm3_pos p q r); apply le_of_squares; [lra|].
  pose proof (cauchy3 a b c p q r); pose proof (norm3_square a b c);
  pose proof (norm3_square p q r).
  rewrite norm3_square; lra.
Qed.

Lemma norm3_le a b c p q r :
  Rabs a <= p -> Rabs b <= q -> Rabs c <= r -> norm3 a b c <= norm3 p q r.
Proof.
  assert (S : forall x y, Rabs x <= y -> x * x <= y * y) by (intros x y H%abs_le; nra).
  intros A%S B%S C%S; apply sqrt_le_1_alt; lra.
Qed.

Lemma norm3_scale k a b c : 0 <= k -> norm3 (k * a) (k * b) (k * c) = k * norm3 a b c.
Proof.
  intros H; unfold norm3; rewrite <- (sqrt_square k H) at 7; rewrite <- sqrt_mult by nra; f_equal;
  ring.
Qed.

Section Dot.
Context {F : formats}.

Definition sum3 p q r := rnd (rnd (rnd p + rnd q) + rnd r).
Definition size3 p q r := Rabs p + Rabs q + Rabs r.

Let term i := Subject (Mul (Input (2 * i)) (Input (2 * i + 1))).
Let three := Subject (Add (Subject (Add (term 0) (term 1))) (term 2)).

Lemma nth_float l : Forall is_float l -> forall i, is_float (nth i l 0).
Proof. induction 1; intros [|i]; simpl; auto using float_0. Qed.

Lemma dot3_error a p b q c r : Forall is_float [a; p; b; q; c; r] ->
  Rabs (sum3 (a * p) (b * q) (c * r) - (a * p + b * q + c * r))
    <= eps * ((3 / 2 + 2 / 3 * eps) * size3 (a * p) (b * q) (c * r) + 3 / 2 * tiny).
Proof.
  intros H; generalize (check_sound _ (nth_float _ H) (3 # 2, 2 # 3)%Q (3 # 2, 0)%Q three eq_refl).
  unfold sum3, size3; simpl; rationals; lra.
Qed.

Lemma dot4_error a p b q c r d s : Forall is_float [a; p; b; q; c; r; d; s] ->
  Rabs (rnd (sum3 (a * p) (b * q) (c * r) + rnd (d * s)) - (a * p + b * q + c * r + d * s))
    <= eps * ((2 + 5 / 3 * eps) * (size3 (a * p) (b * q) (c * r) + Rabs (d * s)) + 2 * tiny).
Proof.
  intros H.
  generalize (check_sound _ (nth_float _ H) (2, 5 # 3)%Q (2, 0)%Q (Subject (Add three (term 3))) eq_refl).
  unfold sum3, size3; simpl; rationals; lra.
Qed.
End Dot.
