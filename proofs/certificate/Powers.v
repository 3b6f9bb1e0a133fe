(** Powers of two and their multiples, as intervals can show them. *)
From Coq Require Import PrimFloat.
From Ulpgauge Require Export Intervals.

Definition is_binary a :=
  match a with Between l h => if (l =? h)%float then is_power h else false | Whole => false end.

Lemma is_binary_ok x a : is_binary a = true -> x in: a -> exists e, Rabs x = two_to e.
Proof.
  intros E ?; open_ends; apply andb_prop in E as [[_ E]%eq_ok P]; [|easy].
  replace x with (value hi) by lra; now apply is_power_ok.
Qed.

(** The least power of two that is at least half of each number of [a]. *)
Definition binade a :=
  ends _, h of a;
  let m := mantissa h in
  let p := PrimFloat.abs (if (m =? 0.5)%float then h * 0.5 else h * 0.5 / m) in
  if is_power p then if at_most (times true a half) (point p) then point p else Whole else Whole.

Lemma binade_ok x a : x in: a -> exists e, two_to e in: binade a /\ x <= 2 * two_to e.
Proof.
  intros H; assert (W : exists e, two_to e in: Whole /\ x <= 2 * two_to e).
  { exists (mag radix2 x); split; [easy|]; pose proof (bpow_mag_gt radix2 x); split_Rabs; lra. }
  unfold binade; destruct a as [|l h]; [easy|]; cbv zeta; set (p := PrimFloat.abs _).
  destruct (is_power p) eqn:P; [|easy]; destruct (at_most _ _) eqn:L; [|easy].
  destruct (is_power_ok p P) as [e E].
  { unfold finite; unfold point, from_ends in L; destruct (is_real p); auto;
      now destruct (times _ _ _). }
  unfold p in E at 1; rewrite value_abs, Rabs_Rabsolu, <- value_abs in E; fold p in E.
  exists e; rewrite <- E; split; [apply point_ok|].
  pose proof (at_most_ok _ _ _ _ L (times_ok _ _ _ _ _ H half_ok) (point_ok p)); lra.
Qed.

Definition multiple (g : Z) (x : R) := exists n, x = IZR n * two_to g.

Lemma multiple_le g g' x : (g' <= g)%Z -> multiple g x -> multiple g' x.
Proof.
  intros L [n ->]; exists (n * radix2 ^ (g - g'))%Z.
  rewrite mult_IZR, IZR_Zpower, Rmult_assoc, <- bpow_plus by lia; do 2 f_equal; lia.
Qed.

Lemma multiple_add g x y : multiple g x -> multiple g y -> multiple g (x + y).
Proof. intros [n ->] [m ->]; exists (n + m)%Z; rewrite plus_IZR; lra. Qed.

Lemma multiple_opp g x : multiple g x -> multiple g (- x).
Proof. intros [n ->]; exists (- n)%Z; rewrite opp_IZR; lra. Qed.

Lemma format_multiple lowest p e x : generic_format radix2 (FLT_exp lowest p) x ->
  two_to e <= Rabs x -> multiple (e + 1 - p) x.
Proof.
  intros H L; eapply multiple_le; [|eexists; exact H]; unfold cexp, FLT_exp; cbn [Fexp].
  assert (e + 1 <= mag radix2 x)%Z by (apply mag_ge_bpow; now replace (e + 1 - 1)%Z with e by lia).
  lia.
Qed.

(** Whether [a] is one number, and adding the upper end of [g] loses none of its bits. *)
Definition on_grid a g :=
  match a, g with
  | Between l h, Between _ c =>
    if (l =? h)%float then exact_add (PrimFloat.abs h) c && is_real (PrimFloat.abs h + c) else false
  | _, _ => false
  end.

Lemma on_grid_ok x e a g : on_grid a g = true -> x in: a -> two_to e in: g -> multiple (e - 52) x.
Proof.
  destruct a as [|l h], g as [|b c]; try easy.
  intros [E [X S]%andb_prop]%andb_prop (L & H & ?) (_ & C & _ & ?).
  apply eq_ok in E as [_ E]; [|easy]; replace x with (value h) by lra.
  apply exact_add_ok in X; rewrite ?finite_abs; auto; rewrite value_abs in X.
  assert (M : forall f, two_to e <= value f -> multiple (e - 52) (value f)).
  { intros f ?; replace (e - 52)%Z with (e + 1 - 53)%Z by lia.
    apply (format_multiple _ _ _ _ (value_format f)); split_Rabs; lra. }
  assert (A : multiple (e - 52) (Rabs (value h))).
  { replace (Rabs _) with (value (PrimFloat.abs h + c) + - value c) by lra.
    pose proof (Rabs_pos (value h)); apply multiple_add; [|apply multiple_opp]; apply M; lra. }
  revert A; unfold Rabs; case Rcase_abs; [|easy]; intros _ A%multiple_opp.
  now rewrite Ropp_involutive in A.
Qed.
