(** The rules for one rounding hold in every format. *)
From Coq Require Import PrimFloat Qround.
From Flocq Require Import Mult_error.
From Ulpgauge Require Export Rules.

Section Errors.
Context {F : formats}.
Local Instance positive_precision : Prec_gt_0 prec := prec_positive.

Definition format_limits := Limits
  (if (emin <? -1000)%Z then enclose_range 0 (power (-1000)) else enclose (power emin))
  (enclose (power (- prec))) (enclose (power prec))
  (enclose ((2 ^ 53 - 1 # 2 ^ 53) * power (Z.min emax 1023 + 1)))
  ((53 <=? prec) && (emin - prec + 1 <=? -1074))%Z.
Notation k := format_limits.

Lemma tiny_ok : tiny in: tiny_interval k.
Proof.
  unfold tiny, format_limits, tiny_interval; case Z.ltb_spec; intros L.
  - apply enclose_range_ok; rewrite power_ok, whole_Q; split; [apply bpow_ge_0 | apply bpow_le;
      lia].
  - rewrite <- power_ok; apply enclose_ok.
Qed.

Lemma u_ok : u in: u_interval k.
Proof. rewrite u_bpow, <- power_ok; apply enclose_ok. Qed.

Lemma per_u_ok : / u in: per_u k.
Proof. rewrite u_bpow, <- bpow_opp, Z.opp_involutive, <- power_ok; apply enclose_ok. Qed.

Lemma largest_ok x a : at_most (size a) (largest k) = true -> x in: a -> Rabs x < huge.
Proof.
  intros L H%size_ok; apply (Rle_lt_trans _ _ _ (at_most_ok _ _ _ _ L H (enclose_ok _))).
  rewrite Q2R_mult, power_ok; set (e := (_ + 1)%Z); set (q := Q2R _).
  assert (q < 1) by (rewrite <- (whole_Q 1); now apply Qlt_ok).
  assert (two_to e <= huge) by (apply bpow_le; unfold e; lia).
  pose proof (bpow_gt_0 radix2 e); nra.
Qed.

Lemma float_power e : tiny <= two_to e -> is_float (two_to e).
Proof.
  intros L%le_bpow; apply generic_format_FLT_bpow; auto with typeclass_instances; by_format.
Qed.

(** Up to [2 * 2^e] a number is the format's, or has an ulp of at most [eps * 2^e]. *)
Lemma binade_cases e z : tiny <= two_to e -> Rabs z <= 2 * two_to e ->
  is_float z \/ z <> 0 /\ (cexp radix2 (FLT_exp (emin - prec + 1) prec) z <= e + 1 - prec)%Z.
Proof.
  intros T L; destruct (Req_dec z 0) as [->|N]; [left; apply float_0|].
  assert (E : 2 * two_to e = two_to (e + 1)) by now rewrite bpow_plus_1.
  pose proof (bpow_gt_0 radix2 e); destruct L as [L|L]; [right | left].
  - rewrite E in L; apply mag_le_bpow in L; [|easy]; apply le_bpow in T.
    unfold cexp, FLT_exp; split; [easy | lia].
  - apply generic_format_abs_inv; rewrite L, E; apply float_power; lra.
Qed.

Lemma half_ulp e z : tiny <= two_to e -> Rabs z <= 2 * two_to e -> Rabs (rnd z - z) <= u * two_to e.
Proof.
  intros T L; pose proof u_range; pose proof (bpow_gt_0 radix2 e).
  destruct (binade_cases e z T L) as [X|[N C%(bpow_le radix2)]].
  - rewrite rnd_float, Rminus_diag_eq, Rabs_R0 by easy; nra.
  - eapply Rle_trans; [apply error_le_half_ulp; auto with typeclass_instances|].
    rewrite ulp_neq_0 by easy; change (e + 1 - prec)%Z with (e + 1 + - prec)%Z in C.
    rewrite bpow_plus, bpow_plus_1, <- u_bpow in C; simpl (IZR _) in C; lra.
Qed.

Lemma multiple_float e z : tiny <= two_to e -> Rabs z <= 2 * two_to e ->
  multiple (e + 1 - prec) z -> is_float z.
Proof.
  intros T L [n E]; destruct (binade_cases e z T L) as [X|[N C]]; [easy|].
  subst z; now apply (generic_format_F2R radix2 _ n (e + 1 - prec)).
Qed.

Lemma rnd_error z : Rabs (rnd z - z) <= u * Rmax (Rabs z) tiny.
Proof.
  pose proof v_range; pose proof tiny_range; unfold Rmax; case Rle_dec; intros L.
  - apply rnd_small; lra.
  - eapply Rle_trans; [apply rnd_normal|]; nra.
Qed.

Definition has_kind (kind : kind) (z : R) :=
  match kind with
  | Exact => is_float z
  | Shifted => generic_format radix2 (FLX_exp prec) z
  | Sum a b => exists x y, is_float x /\ is_float y /\ x in: a /\ y in: b /\ z = x + y
  | General => True
  end.

Lemma shift_by_ok x y a : x in: a -> is_float y -> has_kind (shift_by a) (x * y).
Proof.
  intros A Y; unfold shift_by; destruct (is_binary a) eqn:B; [|easy].
  destruct (is_binary_ok _ _ B A) as [e E]; destruct (at_most _ _) eqn:L.
  - apply generic_format_abs_inv; rewrite Rabs_mult, E, Rmult_comm.
    apply mult_bpow_pos_exact_FLT; [now apply float_abs|]; apply (le_bpow radix2); rewrite <- E.
    apply (at_most_ok _ _ _ _ L one_ok), size_ok, A.
  - apply (shift_format _ _ _ _ _ _ E Y).
Qed.

Lemma product_kind_ok x y a b : x in: a -> y in: b -> is_float x -> is_float y ->
  has_kind (product_kind a b) (x * y).
Proof.
  intros A B X Y; generalize (shift_by_ok x y a A Y); unfold product_kind.
  destruct (shift_by a); auto; intros _; rewrite Rmult_comm; now apply shift_by_ok.
Qed.

Lemma shifted_normal z : has_kind Shifted z -> tiny <= Rabs z -> is_float z.
Proof.
  intros H L; apply generic_format_FLT_FLX; [now replace (_ - 1)%Z with emin by lia | easy].
Qed.

Lemma shifted_error z : has_kind Shifted z -> Rabs (rnd z - z) <= u * tiny.
Proof.
  intros H; pose proof u_range; pose proof tiny_range.
  destruct (Rle_or_lt tiny (Rabs z)); [|apply rnd_small; lra].
  rewrite rnd_float, Rminus_diag_eq, Rabs_R0; auto using shifted_normal; nra.
Qed.

Lemma is_coarse_ok e p x a : is_coarse p a = true -> two_to e in: p -> x in: a -> is_float x ->
  multiple (e + 1 - prec) x.
Proof.
  intros [L|G]%orb_prop P A X.
  - apply (format_multiple _ _ _ _ X), (at_most_ok _ _ _ _ L P), size_ok, A.
  - apply multiple_le with (e + 45 - 52)%Z; [by_format|]; apply (on_grid_ok _ _ _ _ G A).
    rewrite bpow_plus; apply times_ok, (literal_ok _ (power 45)); now rewrite ?power_ok.
Qed.

Lemma in_units d p i : p in: i -> Rabs d <= u * p -> / u * d in: symmetric i.
Proof.
  intros P L; pose proof u_range; apply (symmetric_ok _ _ _ P).
  replace d with (u * (/ u * d)) in L by (field; lra).
  rewrite Rabs_mult, (Rabs_pos_eq u) in L by lra; pose proof (Rle_abs p); nra.
Qed.

Lemma plain_error_ok kind z a : has_kind kind z -> z in: a ->
  / u * (rnd z - z) in: plain_error k kind a.
Proof.
  intros K A; assert (X : is_float z -> / u * (rnd z - z) in: zero).
  { intros X; rewrite rnd_float, Rminus_diag_eq, Rmult_0_r by easy; apply zero_ok. }
  assert (Z : is_zero a = true -> is_float z)
    by (intros Z; rewrite (is_zero_ok _ _ Z A); apply float_0).
  destruct (binade_ok _ _ (maximum_ok _ _ _ _ (size_ok _ _ A)
    (sum_ok true _ _ _ _ tiny_ok tiny_ok)))
    as (e & P & L).
  assert (T : tiny <= two_to e) by (pose proof (Rmax_r (Rabs z) (tiny + tiny)); lra).
  apply (Rle_trans _ _ _ (Rmax_l _ _)) in L; pose proof (in_units _ _ _ P (half_ulp e z T L)) as H.
  destruct kind as [| |b c|]; unfold plain_error; cbv zeta; auto.
  - destruct (at_most _ _) eqn:N; [|now apply (in_units _ _ _ tiny_ok), shifted_error].
    apply X, (shifted_normal _ K), (at_most_ok _ _ _ _ N tiny_ok), size_ok, A.
  - destruct (is_zero a); auto; destruct K as (x & y & Fx & Fy & B & C & ->).
    destruct (if is_coarse _ b then _ else _) eqn:G.
    + apply andb_prop in G as [G G'].
      apply X, (multiple_float e _ T L), multiple_add; eauto using is_coarse_ok.
    + (* Each term is a candidate for the rounded sum. *)
      apply (meet_ok _ _ _ H), times_ok, meet_ok;
        [apply per_u_ok | apply (symmetric_ok _ _ _ B) | apply (symmetric_ok _ _ _ C)];
        [apply (Rle_trans _ _ _ (rnd_nearest _ _ Fy))
          | apply (Rle_trans _ _ _ (rnd_nearest _ _ Fx))];
        clear; split_Rabs; lra.
  - destruct (is_zero a); auto.
Qed.

Lemma is_short_ok c : is_short k c = true -> is_float (value c).
Proof.
  intros [Z|[[[C T]%andb_prop L]%andb_prop G]%andb_prop]%orb_prop.
  { rewrite (is_zero_ok _ _ Z (point_ok c)); apply float_0. }
  apply shifted_normal; [|apply (at_most_ok _ _ _ _ T tiny_ok), size_ok, point_ok].
  destruct (mantissa_ok c C) as [e ->]; rewrite Rmult_comm.
  apply (shift_format (emin - prec + 1) _ _ _ e _); [apply Rabs_pos_eq, bpow_ge_0|].
  pose proof (at_most_ok _ _ _ _ L (size_ok _ _ (point_ok _)) one_ok); pose proof tiny_range.
  apply (multiple_float (-1)); [simpl; lra .. |].
  apply multiple_le with (44 - 52)%Z; [by_format|]; apply (on_grid_ok _ _ _ _ G (point_ok _)).
  apply (literal_ok _ (power 44)); now rewrite ?power_ok.
Qed.

Lemma rounded_end_ok h z : z <= value h -> exists y, y in: rounded_end k h /\ z <= y /\ rnd z <= y.
Proof.
  intros L; pose proof (rnd_le _ _ L) as M; unfold rounded_end; cbv zeta; set (c := (_ - _)%float).
  destruct (if _ && _ then _ else _) eqn:E.
  - apply andb_prop in E as [[E _]%andb_prop S%is_short_ok].
    pose proof (at_most_ok _ _ _ _ E (point_ok h) (point_ok c)) as N.
    exists (value c); split; [apply point_ok|]; pose proof (rnd_le _ _ N) as O.
    rewrite (rnd_float _ S) in O; lra.
  - exists (value h + u * Rmax (Rabs (value h)) tiny); pose proof (rnd_error (value h)) as N%abs_le.
    split; [|lra]; auto using sum_ok, times_ok, maximum_ok, size_ok, point_ok, u_ok, tiny_ok.
Qed.

Lemma rounded_range_ok z a : z in: a -> z in: rounded_range k a /\ rnd z in: rounded_range k a.
Proof.
  intros A; unfold rounded_range; destruct a as [|l h]; [now destruct (holds_doubles k)|].
  destruct (holds_doubles k) eqn:D.
  - assert (X : forall f, rnd (value f) = value f).
    { intros f; apply rnd_float, (generic_inclusion_mag radix2 (FLT_exp (-1074) 53)), value_format.
      unfold format_limits, holds_doubles in D; unfold FLT_exp; lia. }
    split; [easy|]; destruct A as (? & ? & L%rnd_le & H'%rnd_le); now rewrite X in L, H'.
  - destruct A as (_ & _ & L & H), (rounded_end_ok h z H) as (y & Y & ?).
    destruct (rounded_end_ok (- l) (- z)) as (x & X%negative_ok & ? & N); [rewrite value_opp; lra|].
    unfold rnd in N; rewrite round_NE_opp in N; fold (rnd z) in N.
    generalize (hull_ok _ _ (rounded_end k h) (or_introl X)),
      (hull_ok _ (negative (rounded_end k (- l))) _ (or_intror Y)).
    destruct (hull _ _); simpl; intuition lra.
Qed.

Lemma share d p : Rabs d <= Rabs p -> exists r, r in: plus_minus_one /\ d = r * p.
Proof.
  intros L; destruct (Req_dec p 0) as [->|N].
  - exists 0; split; [apply plus_minus_one_ok|]; split_Rabs; lra.
  - exists (d / p); assert (E : d = d / p * p) by now field.
    split; [apply plus_minus_one_ok | easy]; rewrite E, Rabs_mult in L.
    pose proof (Rabs_pos_lt p N); nra.
Qed.

Lemma linear_error kind z : has_kind kind z ->
  exists r h, r in: relative kind /\ h in: absolute kind /\ rnd z - z = u * (r * z + h * tiny).
Proof.
  intros K; pose proof u_range; pose proof tiny_range.
  assert (S : forall p, Rabs (rnd z - z) <= u * Rabs p ->
              exists r, r in: plus_minus_one /\ rnd z - z = r * (u * p)).
  { intros p L; apply share; rewrite Rabs_mult, (Rabs_pos_eq u); lra. }
  assert (O : 0 in: plus_minus_one) by (apply plus_minus_one_ok; rewrite Rabs_R0; lra).
  assert (T := S tiny); rewrite (Rabs_pos_eq tiny) in T by lra; pose proof zero_ok.
  destruct kind; unfold relative, absolute.
  - exists 0, 0; rewrite rnd_float by easy; intuition lra.
  - destruct (T (shifted_error _ K)) as (r & ? & ?); exists 0, r; intuition lra.
  - destruct K as (x & y & X & Y & _ & _ & ->), (S _ (rnd_sum x y X Y)) as (r & ? & ?).
    exists r, 0; intuition lra.
  - generalize (rnd_error z); apply Rmax_case; [intros (r & ? & ?)%S | intros (r & ? & ?)%T];
      [exists r, 0 | exists 0, r]; intuition lra.
Qed.

(** What the forms are in: [tiny], and then the inputs. *)
Definition basis (x : nat -> R) j := match j with O => tiny | S i => x i end.

Lemma perturb_ok x r h z a b f y : within (basis x) z f -> r in: a -> h in: b ->
  y = r * z + h * tiny -> within (basis x) y (perturb a b f).
Proof.
  intros Z A B ->; apply plus_ok; [now apply form_times_ok | now apply (single_ok (basis x) O)].
Qed.

Lemma with_roundings_exact x kind z f :
  within (basis x) z f -> within (basis x) z (with_roundings k kind f).
Proof.
  intros Z; destruct f; [now apply rounded_range_ok|].
  assert (O : 0 in: plus_minus_one) by (apply plus_minus_one_ok; rewrite Rabs_R0; lra).
  apply (perturb_ok x (1 + u * 0) (u * 0) z); [easy | | | lra];
    destruct kind; auto using sum_ok, times_ok, one_ok, u_ok, zero_ok.
Qed.

Lemma rounding_ok x kind z f : has_kind kind z -> within (basis x) z f ->
  within (basis x) (rnd z) (with_roundings k kind f) /\
  within (basis x) (/ u * (rnd z - z)) (rounding_error k kind f).
Proof.
  intros K Z; destruct f; [split; [now apply rounded_range_ok | now apply plain_error_ok]|].
  destruct (linear_error _ _ K) as (r & h & R & H & E); pose proof u_range; split.
  - apply (perturb_ok x (1 + u * r) (u * h) z); auto using sum_ok, times_ok, one_ok, u_ok; lra.
  - apply (perturb_ok x r h z); auto; rewrite E; field; lra.
Qed.

(** The rounding of a literal, unless it is zero or a tie. *)
Definition round_literal (q : Q) : option Q :=
  let s := if Qle_bool 0 q then q else (- q)%Q in
  let e := (Z.log2 (Qnum s) - Z.log2 (Zpos (Qden s)))%Z in
  let e := if Qle_bool (power e) s then (e + 1)%Z else e in
  let c := FLT_exp (emin - prec + 1) prec e in
  let y := (q * power (- c))%Q in
  let m := Qfloor (y + (1 # 2)) in
  if Qle_bool (power (e - 1)) s && negb (Qle_bool (power e) s) &&
     negb (Qle_bool (1 # 2) (y - (m # 1))) && negb (Qle_bool (1 # 2) ((m # 1) - y))
  then Some ((m # 1) * power c)%Q else None.

Lemma round_literal_ok q r : round_literal q = Some r -> Q2R r = rnd (Q2R q).
Proof.
  unfold round_literal; cbv zeta; set (s := if Qle_bool 0 q then _ else _).
  assert (S : Q2R s = Rabs (Q2R q)).
  { unfold s; destruct (Qle_bool 0 q) eqn:E; [apply Qle_ok in E | apply Qlt_ok in E];
      rewrite whole_Q in E; rewrite ?Q2R_opp; split_Rabs; lra. }
  set (e := if Qle_bool _ s then _ else _); set (m := Qfloor _); clearbody m e s.
  destruct (_ && _) eqn:E; [|easy]; intros [= <-].
  rewrite !andb_true_iff, !negb_true_iff in E.
  destruct E as [[[L%Qle_ok H%Qlt_ok] A%Qlt_ok] B%Qlt_ok].
  rewrite ?Q2R_minus, ?Q2R_mult, ?power_ok, ?whole_Q, ?S in *.
  unfold rnd, round, F2R, scaled_mantissa, cexp; rewrite (mag_unique radix2 _ e) by easy.
  cbn [Fnum Fexp]; rewrite (Znearest_imp _ _ m); [easy|].
  replace (Q2R (1 # 2)) with (/ 2) in * by (unfold Q2R; simpl; lra); apply Rabs_def1; lra.
Qed.
End Errors.
