(** [product_operand] and [column_operand], as they are computed: a largest entry of rounded sums
    (M1, M5, M10), with a fallback that cannot overflow (M4). *)
From Flocq Require Import Raux Zaux.
From Ulpgauge Require Export Dot.

(** The entries that [e] is the largest of, where nothing overflows. *)
Fixpoint entries (e : expr) : list expr :=
  match e with
  | Max a b => entries a ++ entries b
  | Select (IsFinite _) a _ => entries a
  | _ => [e]
  end.

Fixpoint is_operand (e : expr) : bool :=
  match e with Input _ => true | Abs a => is_operand a | _ => false end.

(** The most products of two inputs that any entry of [e] adds up, if that is at most four. *)
Fixpoint terms (e : expr) : option Z :=
  let both f a b := match terms a, terms b with Some n, Some m => Some (f n m) | _, _ => None end in
  match e with
  | Mul a b => if is_operand a && is_operand b then Some 1%Z else None
  | Add a b => both Z.add a b
  | Max a b => both Z.max a b
  | Wide a => match terms a with Some n => if (Z.abs n <=? 4)%Z then Some n else None
    | None => None end
  | _ => None
  end.

Section Operand.
Context {F : formats} (x : nat -> R).

Lemma entries_largest e :
  (forall l, In l (entries e) -> eval x l <= eval x e) /\ exists l, In l (entries e) /\
    eval x l = eval x e.
Proof.
  assert (Self : forall e, (forall l, In l [e] -> eval x l <= eval x e) /\
                           exists l, In l [e] /\ eval x l = eval x e).
  { intros a; split; [intros l [<-|[]]; lra | exists a; simpl; auto]. }
  induction e; try apply Self.
  - destruct IHe1 as [A (a & Ia & Ea)], IHe2 as [B (b & Ib & Eb)]; simpl; split.
    + intros l [I%A|I%B]%in_app_or; apply Rle_trans with (1 := I); [apply Rmax_l | apply Rmax_r].
    + apply Rmax_case; [exists a | exists b]; auto using in_or_app.
  - destruct e1; try apply Self; simpl; now rewrite Req_bool_false by lra.
Qed.

(** From a bound on the exact sum [s] of magnitudes to one on the computed sum [p]. *)
Lemma operand_base error s p b :
  let bound := eps * (constant (2, 5 # 3)%Q * s + constant (2, 0)%Q * tiny) in
  error <= bound -> Rabs (p - s) <= bound -> 0 <= s -> p <= b ->
  error <= eps * (constant (2, 6)%Q * b + constant (2, 5)%Q * tiny).
Proof.
  cbv zeta; intros E P%abs_le S B; pose proof tiny_range as Ht.
  assert (He : 0 < eps <= / 128) by (rewrite eps_u; pose proof u_range; lra).
  assert (S1 : 0 <= eps * s <= s / 128) by (clear - S He; nra).
  assert (S2 : 0 <= eps * eps * s <= eps * s / 128) by (clear - S1 He; nra).
  assert (S3 : 0 <= eps * eps * eps * s <= eps * eps * s / 128) by (clear - S2 He; nra).
  assert (T1 : 0 <= eps * tiny) by positive.
  assert (T2 : 0 <= eps * eps * tiny <= eps * tiny / 128) by (clear - T1 He; nra).
  apply Rle_trans with (1 := E), Rmult_le_compat_l; [lra|]; rationals.
  assert (0 <= (2 + 6 * eps) * (b - (s - eps * ((2 + 5 / 3 * eps) * s + 2 * tiny))))
    by (apply Rmult_le_pos; lra).
  lra.
Qed.

Lemma largest_error a b computed meant : 0 <= a ->
  Forall2 (fun c m => Rabs (eval x c - eval x m) <= eps * (a * eval x m + b)) (entries computed) (entries meant) ->
  Rabs (eval x computed - eval x meant) <= eps * (a * eval x meant + b).
Proof.
  intros Pa H.
  destruct (entries_largest computed) as [C (c & Ic & Ec)],
    (entries_largest meant) as [M (m & Im & Em)].
  assert (Pe : 0 <= eps * a) by (rewrite eps_u; pose proof u_range; nra); apply abs_le; split.
  - clear Ic M; induction H as [|c' m' ? ? E%abs_le]; [easy|]; destruct Im as [->|Im].
    + specialize (C c' (in_eq _ _)); rewrite <- Em; lra.
    + apply IHForall2; auto using in_cons.
  - clear Im C; induction H as [|c' m' ? ? E%abs_le]; [easy|]; destruct Ic as [->|Ic].
    + specialize (M m' (in_eq _ _)); nra.
    + apply IHForall2; auto using in_cons.
Qed.

Hypothesis finite : forall i, is_float (x i) /\ Rabs (x i) < huge.

Lemma huge_squared :
  huge * huge = bpow radix2 (2 * (emax + 1)) /\ 0 < huge /\ 8 * (huge * huge) <= wide_huge.
Proof.
  unfold huge, wide_huge; change 8 with (bpow radix2 3); rewrite <- !bpow_plus.
  repeat split; [f_equal | apply bpow_gt_0 | apply bpow_le]; by_format.
Qed.

Lemma is_operand_sound e : is_operand e = true -> defined x e /\ Rabs (eval x e) < huge.
Proof.
  induction e; try easy; simpl; [split; [easy | apply finite] | now rewrite Rabs_Rabsolu].
Qed.

Lemma terms_sound e :
  forall n, terms e = Some n -> defined x e /\ Rabs (eval x e) <= IZR n * (huge * huge).
Proof.
  destruct huge_squared as (Power & Positive & Room); assert (0 < huge * huge) by nra.
  induction e; try easy; simpl; intros n.
  - destruct (terms e) as [m|]; [|easy]; destruct (Z.leb_spec (Z.abs m) 4); [|easy]; intros [= <-].
    destruct (IHe m eq_refl) as [D B%abs_le].
    assert (Exact : rnd_wide (IZR m * (huge * huge)) = IZR m * (huge * huge))
      by (rewrite Power; apply wide_dyadic; by_format).
    assert (Rabs (rnd_wide (eval x e)) <= IZR m * (huge * huge))
      by (apply abs_le; rewrite <- Exact, <- wide_opp; split; apply wide_le, B).
    assert (IZR m <= 4) by (apply IZR_le; lia); repeat split; auto; nra.
  - destruct (terms e1) as [p|], (terms e2) as [q|]; try easy; intros [= <-].
    destruct (IHe1 p eq_refl), (IHe2 q eq_refl); split; [easy|]; rewrite plus_IZR, abs_le in *; lra.
  - destruct (is_operand e1) eqn:A, (is_operand e2) eqn:B; try easy; intros [= <-].
    apply is_operand_sound in A, B; split; [easy|]; rewrite Rabs_mult, Rmult_1_l.
    apply Rmult_le_compat; try apply Rabs_pos; lra.
  - destruct (terms e1) as [p|], (terms e2) as [q|]; try easy; intros [= <-].
    destruct (IHe1 p eq_refl), (IHe2 q eq_refl); split; [easy|].
    pose proof (IZR_le _ _ (Z.le_max_l p q)); pose proof (IZR_le _ _ (Z.le_max_r p q));
    apply Rmax_case; nra.
Qed.
End Operand.

Theorem range_sound n e : terms e = Some n -> range_bound (n # 1) e.
Proof.
  intros H F x Finite; replace (Q2R (n # 1)) with (IZR n) by (rationals; lra);
  now apply terms_sound.
Qed.
