(** [translation_composition] and the corrected chain base as formulas, and the proof that their
    values in the wide format fall short of the exact ones by no more than is allowed for. *)
From Ulpgauge Require Export Link Spectral.

Section Formulas.
Context {F : formats} (r : R -> R) (W L : matrix).

Definition abs_dot row column :=
  dot3 r (Rabs (W (4 * row)%nat)) (Rabs (L column)) (Rabs (W (4 * row + 1)%nat)) (Rabs (L (4 + column)%nat))
         (Rabs (W (4 * row + 2)%nat)) (Rabs (L (8 + column)%nat)).

Definition composition_row row :=
  r (abs_dot row 3 + Rmin (Rmax (Rabs (W (4 * row + 3)%nat)) tiny) (r (abs_dot row 3 / eps))).
Definition composition := max3 (composition_row 0) (composition_row 1) (composition_row 2).

Definition length_squared a b c := dot3 r a a b b c c.
Definition spread_row row := length_squared (abs_dot row 0) (abs_dot row 1) (abs_dot row 2).
Definition spread := r (sqrt (max3 (spread_row 0) (spread_row 1) (spread_row 2))).
Definition offset := r (sqrt (length_squared (Rabs (L 3%nat)) (Rabs (L 7%nat)) (Rabs (L 11%nat)))).

Definition linear_step l := add3 r (r (l * r (sqrt (stretch_squared r L)))) (r (spread * / 2)) tiny.
Definition translation_step l b := add3 r b composition (r (l * offset)).
End Formulas.

Definition margin := 1 + / 70368744177664. (* 2^-46 *)

Section Covered.
Context {F : formats}.

Lemma covers_next k j y x g :
  covers k y x -> away g x -> (g <=? 4)%nat = true -> 0 <= k <= 100 /\ k + 1 <= j ->
    covers j (rnd_wide y) x.
Proof.
  intros C A G%Nat.leb_le [K J]; apply covers_weaken with (2 := J), covers_round;
  eauto using away_weaken.
Qed.

Lemma covers_product k j y x y' x' g h :
  covers k y x -> covers j y' x' -> away g x -> away h x' -> (g + h <=? 4)%nat = true ->
  0 <= k <= 40 /\ 0 <= j <= 40 -> covers (k + j + 1) (rnd_wide (y * y')) (x * x').
Proof.
  intros; apply covers_next with (k + j) (g + h)%nat; try apply covers_mul; auto using away_mul;
  lra.
Qed.

Lemma covers_add3 k a a' b b' c c' g :
  covers k a' a -> covers k b' b -> covers k c' c -> away g a -> away g b -> away g c ->
  (g <=? 4)%nat = true -> 0 <= k <= 90 ->
  covers (k + 2) (add3 rnd_wide a' b' c') (a + b + c) /\ away g (a + b + c).
Proof.
  intros A B C Wa Wb Wc G K.
  pose proof (away_add _ _ _ _ Wa Wb) as W2; rewrite Nat.max_id in W2.
  pose proof (away_add _ _ _ _ W2 Wc) as W3; rewrite Nat.max_id in W3; split; [|easy].
  apply covers_next with (k + 1) g; try easy; try lra; apply covers_add.
  - apply covers_next with k g; auto using covers_add; lra.
  - apply covers_weaken with k; [easy | lra].
Qed.

(** [y] covers [x], whose degree is [g]. *)
Definition tracks k g y x := covers k y x /\ away g x.

Lemma tracks_weaken k g j h y x :
  tracks k g y x -> k <= j -> (g <=? h)%nat = true -> tracks j h y x.
Proof. intros [C A] K G%Nat.leb_le; split; eauto using covers_weaken, away_weaken. Qed.

Lemma tracks_float x : is_float x -> tracks 0 1 (Rabs x) (Rabs x).
Proof. split; auto using covers_exact, Rabs_pos, away_float. Qed.

Lemma tracks_tiny : tracks 0 1 tiny tiny.
Proof. split; [apply covers_exact; pose proof tiny_range; lra | apply away_tiny]. Qed.

Lemma tracks_dot3 k g a a' p p' b b' q q' c c' s s' :
  tracks k g a' a -> tracks k g p' p -> tracks k g b' b -> tracks k g q' q ->
  tracks k g c' c -> tracks k g s' s -> (g + g <=? 4)%nat = true -> 0 <= k <= 40 ->
  tracks (k + k + 1 + 2) (g + g) (dot3 rnd_wide a' p' b' q' c' s') (dot3 exactly a p b q c s).
Proof.
  intros [] [] [] [] [] [] G K; apply covers_add3; eauto using covers_product, away_mul; lra.
Qed.

Lemma tracks_max3 k g a a' b b' c c' :
  tracks k g a' a -> tracks k g b' b -> tracks k g c' c -> tracks k g (max3 a' b' c') (max3 a b c).
Proof.
  intros [] [] []; split; [now repeat apply covers_max | unfold max3; now repeat apply Rmax_case].
Qed.

Lemma tracks_sqrt k g y x : tracks k (g + g) y x -> (g <=? 4)%nat = true -> 0 <= k <= 100 ->
  tracks (k + 1) g (rnd_wide (sqrt y)) (sqrt x).
Proof.
  intros [C A%away_sqrt] G K; split; [|easy]; apply covers_next with k g; auto using covers_sqrt;
  lra.
Qed.

Lemma tracks_product k j g h y x y' x' :
  tracks k g y x -> tracks j h y' x' -> (g + h <=? 4)%nat = true -> 0 <= k <= 40 /\ 0 <= j <= 40 ->
  tracks (k + j + 1) (g + h) (rnd_wide (y * y')) (x * x').
Proof. intros [] []; split; eauto using covers_product, away_mul. Qed.

Lemma tracks_add3 k g a a' b b' c c' :
  tracks k g a' a -> tracks k g b' b -> tracks k g c' c -> (g <=? 4)%nat = true -> 0 <= k <= 90 ->
  tracks (k + 2) g (add3 rnd_wide a' b' c') (a + b + c).
Proof. intros [] [] []; now apply covers_add3. Qed.

(** The margin makes up for everything that one step loses. *)
Lemma margin_restores y x : tracks 50 4 y x -> covers 0 (rnd_wide (y * margin)) x.
Proof.
  intros [C A]; pose proof (step_power 4).
  assert (M : covers 51 (rnd_wide (y * margin)) (x * margin)).
  { apply covers_next with 50 4%nat; try easy; unfold margin; try lra.
    - apply covers_scale; [easy | lra].
    - unfold away in *; lra. }
  unfold covers, margin, wide_u in *; lra.
Qed.

Variables W L : matrix.
Hypothesis W_floats : forall i, is_float (W i).
Hypothesis L_floats : forall i, is_float (L i).

Ltac by_ lemma := eapply tracks_weaken; [apply lemma | ..]; auto using tracks_float; try lra.

Lemma abs_dot_tracked row column :
  tracks 3 2 (abs_dot rnd_wide W L row column) (abs_dot exactly W L row column).
Proof. by_ (tracks_dot3 0 1). Qed.

Lemma composition_tracked : tracks 5 2 (composition rnd_wide W L) (composition exactly W L).
Proof.
  enough (forall row, tracks 5 2 (composition_row rnd_wide W L row) (composition_row exactly W L row))
    by now apply tracks_max3.
  intros row; destruct (abs_dot_tracked row 3) as [C A]; pose proof inverse_eps.
  destruct (tracks_float _ (W_floats (4 * row + 3))) as [Cp Ap], tracks_tiny as [Ct At].
  assert (D : away 2 (composition_row exactly W L row))
    by exact (away_add 2 2 _ _ A (away_min 1 2 _ _ (away_max 1 1 _ _ Ap At) (away_over_eps _ _ A))).
  split; [|easy]; apply covers_next with 4 2%nat; try easy; try lra.
  apply covers_add; [apply covers_weaken with 3; [easy | lra]|]; apply covers_min.
  - apply covers_weaken with 0; [now apply covers_max | lra].
  - apply covers_next with 3 2%nat; try easy; try lra;
    [apply covers_scale; [easy | lra] | now apply away_over_eps].
Qed.

Theorem linear_step_covered l' l : tracks 0 1 l' l ->
  tracks 0 1 (rnd_wide (linear_step rnd_wide W L l' * margin)) (linear_step exactly W L l).
Proof.
  intros T.
  assert (Stretch : tracks 17 1 (rnd_wide (sqrt (stretch_squared rnd_wide L))) (sqrt (stretch_squared exactly L))).
  { by_ (tracks_sqrt 16 1); split; [now apply stretch_covered | now apply stretch_away]. }
  assert (Spread : tracks 10 2 (spread rnd_wide W L) (spread exactly W L)).
  { by_ (tracks_sqrt 9 2); apply tracks_max3; by_ (tracks_dot3 3 2); apply abs_dot_tracked. }
  assert (Old : tracks 20 4 (rnd_wide (l' * rnd_wide (sqrt (stretch_squared rnd_wide L))))
                            (l * sqrt (stretch_squared exactly L))) by by_ (tracks_product 0 17 1 1).
  assert (New : tracks 20 4 (rnd_wide (spread rnd_wide W L * / 2)) (spread exactly W L * / 2)).
  { destruct Spread as [C A%away_half]; split; [|apply away_weaken with 3%nat; auto].
    apply covers_next with 10 3%nat; try easy; try lra; apply covers_scale; [easy | lra]. }
  split.
  - apply margin_restores; by_ (tracks_add3 20 4); by_ tracks_tiny.
  - right; destruct Old as [[? _] _], New as [[? _] _]; pose proof step_range.
    unfold linear_step, add3; unfold exactly at 1 2 3 4 6; simpl pow; lra.
Qed.

Theorem translation_step_covered l' l b' b : tracks 0 1 l' l -> tracks 0 2 b' b ->
  tracks 0 2 (rnd_wide (translation_step rnd_wide W L l' b' * margin)) (translation_step exactly W L l b).
Proof.
  intros Tl Tb.
  assert (Offset : tracks 4 1 (offset rnd_wide L) (offset exactly L))
    by (by_ (tracks_sqrt 3 1); by_ (tracks_dot3 0 1)).
  assert (T : tracks (5 + 2) 2 (translation_step rnd_wide W L l' b') (translation_step exactly W L l b)).
  { apply tracks_add3; try easy; try lra;
    [by_ Tb | apply composition_tracked | by_ (tracks_product 0 4 1 1)]. }
  split; [apply margin_restores; by_ T | apply T].
Qed.

(** The link's error against the exact and the rounded [translation_composition]. *)
Definition link_sum row column :=
  sum3 (W (4 * row)%nat * L column) (W (4 * row + 1)%nat * L (4 + column)%nat)
       (W (4 * row + 2)%nat * L (8 + column)%nat).
Definition exact_sum (X : matrix) row column :=
  X (4 * row)%nat * L column + X (4 * row + 1)%nat * L (4 + column)%nat
    + X (4 * row + 2)%nat * L (8 + column)%nat.

Lemma max3_row (f : nat -> R) row : (row < 3)%nat -> f row <= max3 (f 0%nat) (f 1%nat) (f 2%nat).
Proof. destruct row as [|[|[|]]]; intros; try apply max3_ge; lia. Qed.

Lemma link_exact_base row : (row < 3)%nat ->
  Rabs (rnd (link_sum row 3 + W (4 * row + 3)%nat) - (exact_sum W row 3 + W (4 * row + 3)%nat))
    <= (3 + eps) * eps * composition exactly W L.
Proof.
  intros H; eapply Rle_trans; [apply link_error; repeat constructor; auto|].
  apply Rmult_le_compat_l; [rewrite eps_u; pose proof u_range; nra|].
  unfold size3; rewrite !Rabs_mult; apply (max3_row (composition_row exactly W L) row H).
Qed.

Theorem link_rounded_base k row : (row < 3)%nat -> 3 + / 100000000000000 + eps <= k ->
  Rabs (rnd (link_sum row 3 + W (4 * row + 3)%nat) - (exact_sum W row 3 + W (4 * row + 3)%nat))
    <= eps * (k * composition rnd_wide W L).
Proof.
  intros H K; apply Rle_trans with (1 := link_exact_base row H).
  destruct composition_tracked as [(A & B & C) _]; pose proof u_range; pose proof eps_u.
  enough ((3 + eps) * composition exactly W L <= k * composition rnd_wide W L) by nra.
  unfold wide_u in C; nra.
Qed.
End Covered.
