(** Joins the general theorems to generated statements: one tactic for each kind of statement. *)
From Flocq Require Import Raux Zaux.
From Ulpgauge Require Export Chain Normalise Operand.

(** Leaves one goal for each output. *)
Ltac each_output :=
  repeat apply Forall_cons; [.. | apply Forall_nil];
  intros _ _ _; cbn [computed meant base].

Ltac by_computing := vm_compute; reflexivity.

(** Equality up to the order of the operands of + and *, which a tape does not keep. *)
Lemma plus_swapped a b c d : a = d -> b = c -> a + b = c + d.
Proof. intros -> ->; ring. Qed.
Lemma times_swapped a b c d : a = d -> b = c -> a * b = c * d.
Proof. intros -> ->; ring. Qed.

Ltac same :=
  lazymatch goal with
  | |- ?a = ?a => reflexivity
  | |- _ + _ = _ + _ => first [apply (f_equal2 Rplus); same | apply plus_swapped; same]
  | |- _ * _ = _ * _ => first [apply (f_equal2 Rmult); same | apply times_swapped; same]
  | |- ?f _ = ?f _ => apply (f_equal f); same
  | |- ?f _ _ = ?f _ _ => apply (f_equal2 f); same
  end.

(** The inputs that [e] reads, as a set of bits. *)
Fixpoint reads (e : expr) : N :=
  match e with
  | Input i => N.shiftl 1 (N.of_nat i)
  | Subject a | Abs a => reads a
  | Add a b | Mul a b => N.lor (reads a) (reads b)
  | _ => 0%N
  end.

Section Outputs.
Context {F : formats} (x : nat -> R).
Hypothesis floats : forall i, is_float (x i).

Lemma sum_output ulps underflow e meaning b :
  check ulps underflow e = true -> Qle_bool 0 (fst ulps) && Qle_bool 0 (snd ulps) = true ->
  ideal x e = meaning -> size x e <= b ->
  Rabs (eval x e - meaning) <= eps * (constant ulps * b + constant underflow * tiny).
Proof.
  intros C [K0%Qle_bool_R K1%Qle_bool_R]%andb_prop <- S;
  apply Rle_trans with (1 := check_sound x floats _ _ _ C).
  pose proof u_range; pose proof eps_u; assert (0 <= constant ulps) by (unfold constant; nra).
  apply Rmult_le_compat_l; nra.
Qed.

Lemma size_pos e : 0 <= size x e.
Proof. induction e; simpl; auto using Rabs_pos, Rplus_le_le_0_compat. Qed.

Lemma operand_output e meaning b entry :
  find (fun l => N.eqb (reads l) (reads e)) (entries b) = Some entry ->
  check (2, 5 # 3)%Q (2, 0)%Q e && check (2, 5 # 3)%Q (2, 0)%Q entry = true ->
  ideal x e = meaning -> ideal x entry = size x e /\ size x entry = size x e ->
  Rabs (eval x e - meaning) <= eps * (constant (2, 6)%Q * eval x b + constant (2, 5)%Q * tiny).
Proof.
  intros [I _]%find_some [C%(check_sound x floats) D%(check_sound x floats)]%andb_prop <- [E S].
  rewrite E, S in D; apply (operand_base _ _ _ _ C D (size_pos e)); now apply entries_largest.
Qed.

Lemma link_output (W L : matrix) row ulps c m b :
  (forall i, is_float (W i)) -> (forall i, is_float (L i)) -> (row < 3)%nat ->
  3 + / 100000000000000 <= Q2R (fst ulps) /\ 1 <= Q2R (snd ulps) ->
  c = rnd (link_sum W L row 3 + W (4 * row + 3)%nat) ->
    m = exact_sum L W row 3 + W (4 * row + 3)%nat ->
  b = composition rnd_wide W L ->
  Rabs (c - m) <= eps * (constant ulps * b + constant (0, 0)%Q * tiny).
Proof.
  intros Fw Fl Row K -> -> ->; replace (constant (0, 0)%Q * tiny) with 0 by (rationals; lra).
  rewrite Rplus_0_r; apply link_rounded_base; auto.
  unfold constant; pose proof u_range; pose proof eps_u; nra.
Qed.

Lemma normalise_output i n m c c' a a' b :
  (i < 4)%nat ->
  tiny <= eps * (x 0%nat * x 0%nat + x 1%nat * x 1%nat + x 2%nat * x 2%nat + x 3%nat * x 3%nat) ->
  n = rnd (sqrt (squares (x 0%nat) (x 1%nat) (x 2%nat) (x 3%nat))) ->
  m = sqrt (x 0%nat * x 0%nat + x 1%nat * x 1%nat + x 2%nat * x 2%nat + x 3%nat * x 3%nat) ->
  c = rnd (x i / n) -> c' = x i / m -> b = 1 ->
  Rabs ((if Req_bool (if Req_bool n 0 then 1 else 0) 0 then c else a)
        - (if Req_bool (if Req_bool m 0 then 1 else 0) 0 then c' else a'))
    <= eps * (constant (7 # 4, 3)%Q * b + constant (0, 0)%Q * tiny).
Proof.
  intros I Large -> -> -> -> ->.
  destruct (normalise_error (x 0%nat) (x 1%nat) (x 2%nat) (x 3%nat) (x i)) as (M & N & E); auto.
  { destruct i as [|[|[|[|]]]]; simpl; auto; lia. }
  rewrite (Req_bool_false _ _ M), (Req_bool_false _ _ N), Req_bool_true by easy; rationals; lra.
Qed.

Lemma rounded_0 : rnd (Q2R 0) = 0.
Proof. rewrite RMicromega.Q2R_0; apply rnd_float, float_0. Qed.
Lemma rounded_1 : rnd (Q2R 1) = 1.
Proof. rewrite RMicromega.Q2R_1; apply rnd_float, float_1. Qed.
Lemma rounded_half : rnd_wide (Q2R (1 # 2)) = / 2.
Proof.
  replace (Q2R (1 # 2)) with (1 * bpow radix2 (-1)) by (rationals; simpl; lra).
  rewrite wide_dyadic by lia; simpl; lra.
Qed.
Lemma rounded_margin : rnd_wide (Q2R (70368744177665 # 70368744177664)) = margin.
Proof.
  replace (Q2R _) with (70368744177665 * bpow radix2 (-46)) by (rationals; simpl; lra).
  rewrite wide_dyadic by lia; unfold margin; simpl; lra.
Qed.
End Outputs.

Ltac evaluate := cbv [eval ideal size].
Ltac magnitudes := evaluate; rewrite ?Rabs_mult, ?Rabs_Rabsolu.
Ltac formulas :=
  cbv [eval rounded_entry exact_entry link_sum exact_sum sum3 squares linear_step translation_step
       composition composition_row abs_dot spread spread_row offset length_squared stretch_squared gram
       dot3 add3 max3 link_inputs Nat.add Nat.mul Nat.sub Nat.ltb Nat.leb Nat.eqb].

(** Sums of products, against the sum of their magnitudes. *)
Ltac sums :=
  intros ? x floats domain; each_output;
  (apply (sum_output x floats); [by_computing | by_computing | evaluate; ring | magnitudes; lra]).

(** The same, against the largest such sum as it is computed. *)
Ltac sums_by_operand :=
  (* The base is large, so the outputs go on sharing it. *)
  match goal with |- ?statement => cbv delta [statement] end;
  intros shared ? x floats domain; each_output;
  (eapply (operand_output x floats); [by_computing | by_computing | evaluate; ring | magnitudes; lra]).

(** The largest such sum as it is computed, against its exact value. *)
Ltac largest_sum :=
  intros ? x floats domain; each_output;
  (apply largest_error; [rationals; pose proof u_range; pose proof eps_u; lra|]);
  cbv [entries app]; repeat (apply Forall2_cons || apply Forall2_nil);
  (apply (sum_output x floats); [by_computing | by_computing | evaluate; ring | magnitudes; lra]).

(** Sums of four products, against the product of the norms of inputs 0 to 3 and 4 to 7. *)
Ltac sums_by_norms :=
  intros ? x floats domain; each_output;
  (apply (sum_output x floats); [by_computing | by_computing | evaluate; ring | magnitudes]);
  let partner i := lazymatch goal with
    | |- context [Rabs (x i) * Rabs ?p] => p
    | |- context [Rabs ?p * Rabs (x i)] => p
    end in
  let p := partner 0%nat in let q := partner 1%nat in let r := partner 2%nat in let s :=
    partner 3%nat in
  let cauchy := (eapply Rle_trans;
    [|apply (cauchy4_abs (x 0%nat) (x 1%nat) (x 2%nat) (x 3%nat) p q r s); ring]) in
  first [cauchy | rewrite (Rmult_comm (sqrt _)); cauchy]; rewrite !Rabs_mult; lra.

Ltac link :=
  intros ? x floats domain; each_output;
  let row r := apply (link_output x (fun i => x (16 + i)%nat) r);
    [ apply floats | intros; apply floats | lia | rationals; lra
    | formulas; rewrite rounded_1, ?Rmult_1_r, ?Rmult_1_l, (rnd_float (x _)) by apply floats; same
    | formulas; rationals; field | formulas; same ] in
  [> row 0%nat | row 1%nat | row 2%nat].

Ltac normalisation :=
  intros ? x floats domain; each_output; apply Forall_inv in domain; cbv [eval] in *;
  rewrite ?rounded_0, ?RMicromega.Q2R_0;
  let part i := apply (normalise_output x floats i);
    [lia | rationals; lra | formulas; same | f_equal; ring | reflexivity | reflexivity | rationals; lra] in
  [> part 0%nat | part 1%nat | part 2%nat | part 3%nat].

Ltac range := now apply range_sound.

Ltac chain :=
  apply chain_sound; intros ? W X L l b _ _;
  cbv [child world exact_world linear translation product exact_product next_linear next_translation];
  split; [intros i; do 16 (destruct i as [|i]; [apply float_rnd|]);
          destruct i; cbn [nth eval]; rewrite RMicromega.Q2R_0; apply float_0|];
  (split; [intros [|[|[|]]] [|[|[|[|]]]] ? ?; try (exfalso; lia);
           cbv [nth Nat.add Nat.mul]; formulas; (split; [same | ring])|]);
  formulas; rewrite ?rounded_half, ?rounded_margin; split; same.
