(** Each cell of the forward pass holds what it claims. *)
From Ulpgauge Require Export Forward.

Lemma abs_secant {F : formats} x y a : x in: a -> y in: a ->
  exists s, s in: abs_slope a /\ Rabs x - Rabs y = s * (x - y).
Proof.
  intros X Y; unfold abs_slope; destruct (at_most zero a) eqn:P; [|destruct (at_most a zero) eqn:N].
  - exists 1; rewrite !Rabs_pos_eq by eauto using at_most_ok, zero_ok; split; [apply one_ok | lra].
  - exists (- (1)); rewrite !Rabs_left1 by eauto using at_most_ok, zero_ok.
    split; [apply negative_ok, one_ok | lra].
  - apply share, Rabs_triang_inv2.
Qed.

Section Cells.
Context {F : formats} (x : nat -> R).
Notation k := format_limits.
Notation within := (within (basis x)).

Definition has_slope (a : R) (s : slope) :=
  match s with Same => a = 1 | Opposite => a = -1 | By f => within a f end.

Context (rounds : bool).

Definition encloses (c : cell) (computed exact : expr) :=
  match c with
  | Unknown => True
  | Cell values is_exact _ _ =>
    defined x computed /\ defined x exact /\
    within (eval x computed) values /\ within (eval x exact) values /\
    (rounds = true -> is_float (eval x computed)) /\
    (is_exact = true -> eval x computed = eval x exact)
  end.

(** [errors] are those of the earlier instructions. *)
Definition explains (c : cell) (errors : nat -> R) (e : R) :=
  match c with
  | Unknown => True
  | Cell _ _ local slopes =>
    exists s d, combination has_slope errors slopes s /\ within d local /\ e = s + u * d
  end.

Definition good c errors computed exact :=
  encloses c computed exact /\ explains c errors (eval x computed - eval x exact).

Definition error (t : tape) n := eval x (expression rounds t n) - eval x (expression false t n).

Fixpoint sound (t : tape) (cells : list cell) :=
  match t, cells with
  | [], [] => True
  | _ :: earlier, c :: rest =>
    good c (error earlier) (expression rounds t 0) (expression false t 0) /\ sound earlier rest
  | _, _ => False
  end.

Lemma sound_nth t : forall cells n, sound t cells ->
  encloses (nth n cells Unknown) (expression rounds t n) (expression false t n).
Proof.
  induction t as [|i t IH]; intros [|c cells] [|n] H; try easy; [apply H | apply (IH cells n), H].
Qed.

Lemma cell_ok values local slopes errors c m s d :
  combination has_slope errors slopes s -> within d local ->
  defined x c -> defined x m -> within (eval x c) values -> within (eval x m) values ->
  (rounds = true -> is_float (eval x c)) -> eval x c - eval x m = s + u * d ->
  good (cell_of values local slopes) errors c m.
Proof.
  intros S D; repeat split; auto; [|now exists s, d].
  destruct slopes; [|easy]; intros V; rewrite (vanishes_ok _ _ _ V D), (S : s = 0) in *; lra.
Qed.

Lemma round_cell_ok ranges kind z local slopes errors c m s d :
  (forall j, basis x j in: nth j ranges Whole) ->
  combination has_slope errors slopes s -> within d local ->
  defined x c -> defined x m -> within (eval x c) z -> within (eval x m) z ->
  (rounds = true -> has_kind kind (eval x c)) -> eval x c - eval x m = s + u * d ->
  good (round_cell k rounds ranges kind z local slopes) errors (rounded rounds c) m.
Proof.
  intros B S D Dc Dm C M K E; generalize cell_ok; unfold round_cell, rounded; cbv zeta.
  destruct rounds eqn:Hr; intros ok; [|now apply (ok _ _ _ _ _ _ s d)].
  destruct (at_most _ _) eqn:L; [|split; exact I]; destruct (rounding_ok x _ _ _ (K eq_refl) C) as [V R].
  apply (ok _ _ _ _ _ _ s _ S (plus_ok _ _ _ _ _ _ D R)); auto using with_roundings_exact.
  - split; [easy|]; now apply (largest_ok _ _ L), (range_ok (basis x)).
  - intros _; apply float_rnd.
  - pose proof u_range; cbn [eval].
    rewrite Rmult_plus_distr_l, <- Rmult_assoc, Rinv_r; lra.
Qed.

Lemma edge_ok errors (p : bool) n f rest a r : (p = true -> errors n = 0) -> has_slope a f ->
  combination has_slope errors rest r ->
  combination has_slope errors (edge p n f rest) (a * errors n + r).
Proof.
  destruct p; intros Z A R; [|now exists a, r]; now rewrite Z, Rmult_0_r, Rplus_0_l.
Qed.

Lemma mean_ok s a : s in: a -> has_slope (/ 2 * (1 + s)) (mean_with_one a).
Proof. intros; apply times_ok, sum_ok; auto using half_ok, one_ok. Qed.

Lemma condition_ok (always never is_exact p q : bool) errors c m :
  eval x c = (if p then 1 else 0) -> eval x m = (if q then 1 else 0) ->
  defined x c -> defined x m -> (always = true -> p = true /\ q = true) ->
  (never = true -> p = false /\ q = false) -> (is_exact = true -> p = q) ->
  good (condition always never is_exact) errors c m.
Proof.
  intros C M Dc Dm A N E; unfold condition.
  destruct always; [destruct A as [-> ->]|destruct never; [destruct N as [-> ->]|
    destruct is_exact; [rewrite E in C; [destruct q|]|]]]; try easy;
    apply (cell_ok _ _ _ _ _ _ 0 0); rewrite ?C, ?M; try easy; try lra; unfold Forms.within;
    auto using float_0, float_1, hull_ok, zero_ok, one_ok.
Qed.

Lemma literal_ok q errors : good (literal k rounds q) errors (rounded rounds (Const q)) (Const q).
Proof.
  unfold literal; destruct (if rounds then _ else _) as [r|] eqn:E.
  - destruct (at_most _ _) eqn:L; [|split; exact I]; generalize cell_ok; unfold rounded.
    destruct rounds; [|discriminate E]; intros ok; apply round_literal_ok in E.
    apply (ok _ (Plain _) [] _ _ _ 0 _ eq_refl (enclose_ok _)); cbn [eval defined Forms.within];
      auto using float_rnd; rewrite <- ?E; auto using hull_ok, enclose_ok.
    + split; [easy|]; apply (largest_ok _ _ L), enclose_ok.
    + rewrite Q2R_mult, Q2R_minus, power_ok, u_bpow, <- Rmult_assoc, <- bpow_plus,
        Z.add_opp_diag_l; simpl; lra.
  - apply (round_cell_ok _ _ _ _ _ _ _ _ 0 0); try apply enclose_ok; try easy;
      [now intros [] | lra].
Qed.

Lemma multiply_ok (value : nat -> R) a b f g :
  within (value a) f -> within (value b) g -> within (value a * value b) (multiply a b f g).
Proof.
  intros A B; unfold multiply; pose proof (form_times_ok _ true _ _ _ _ A B); destruct f; [|easy].
  case Nat.eqb_spec; [intros <-; now apply square_ok | easy].
Qed.

Context (scaled : list bool) (ranges : list interval).
Hypothesis floats : forall i, is_float (x i).
Hypothesis in_ranges : forall j, basis x j in: nth j ranges Whole.

(** Names the facts on operand [a]: [C] and [M] are its computed and its exact value's. *)
Ltac operand S a C M :=
  generalize (sound_nth _ _ a S); destruct (nth a _ Unknown); [easy|];
  intros (? & ? & C & M & ? & ?); pose proof (plain_ok _ _ _ C); pose proof (plain_ok _ _ _ M).

(** The slopes, in the order of the operands. *)
Ltac slope s := apply edge_ok with (a := s); [intros ?; apply Rminus_diag_eq; auto | |].
Ltac no_slopes := exact (eq_refl 0).
Ltac slopes1 s := slope s; [|no_slopes].
Ltac slopes2 s t := slope s; [|slopes1 t].

Local Hint Resolve plus_ok opposite_ok divide_ok plain_ok size_ok square_root_ok minimum_ok
  maximum_ok
  quotient_ok negative_ok hull_ok one_ok zero_ok half_ok mean_ok float_opp float_abs float_1 : cell.

Ltac finish :=
  try exact (eq_refl 0); unfold error; cbn [eval defined has_kind]; try (intros _; exact I);
  try solve [auto 4 with cell | cbn [has_slope Forms.within]; auto 4 with cell | lra].
Ltac passing tac := eapply cell_ok with (d := 0); [tac | ..]; finish.
Ltac rounding tac := eapply round_cell_ok with (d := 0); [exact in_ranges | tac | ..]; finish.
Ltac decided :=
  split;
    first [apply Rlt_bool_true | apply Rlt_bool_false | apply Rle_bool_true | apply Rle_bool_false];
  eauto using at_most_ok, less_than_ok.
Ltac comparing :=
  eapply condition_ok; [reflexivity | reflexivity | easy | easy | intros T | intros T
                       | intros [? ?]%andb_prop; f_equal; auto].

Lemma operate_ok i t cells : sound t cells ->
  good (operate k rounds scaled i ranges cells) (error t)
       (term rounds (expression rounds t) i) (term false (expression false t) i).
Proof.
  intros S; pose (c n := eval x (expression rounds t n));
    pose (m n := eval x (expression false t n)).
  destruct i as [i|q| |a|a|a|a|a b|a b|a b|a b|a b e|a b|a b|a b|a b|a b|e a b];
    unfold operate, term; change (rounded false ?e) with e; cbv zeta.
  - assert (within (x i) (if nth i scaled false then Linear [(Datatypes.S i, one)]
                          else Plain (nth (Datatypes.S i) ranges Whole))).
    { destruct (nth i _ _); [|apply (in_ranges (Datatypes.S i))].
      rewrite <- (Rmult_1_l (x i)); apply (single_ok (basis x) (Datatypes.S i)), one_ok. }
    passing no_slopes.
  - apply literal_ok.
  - pose proof tiny_ok; passing no_slopes; intros _; apply float_power, Rle_refl.
  - operand S a Ca Ma; passing ltac:(slopes1 (-1)).
  - operand S a Ca Ma; destruct (abs_secant (c a) (m a) (plain values)) as (s & ? & ?); auto.
    unfold c, m in *; passing ltac:(slopes1 s).
  - operand S a Ca Ma; destruct (less_than _ _) eqn:P; [|destruct (at_most _ _) eqn:N; [|easy]].
    + assert (0 < c a /\ 0 < m a) as [Pc Pm] by (unfold c, m; eauto using less_than_ok, zero_ok).
      pose proof (sqrt_lt_R0 _ Pc); pose proof (sqrt_lt_R0 _ Pm); apply Rlt_le in Pc, Pm.
      pose (mean := (sqrt (c a) + sqrt (m a)) / 2).
      assert (mean in: square_root (plain values)).
      { generalize (square_root_ok (c a) _ (plain_ok _ _ _ Ca)),
          (square_root_ok (m a) _ (plain_ok _ _ _ Ma)).
        unfold mean; destruct (square_root _); simpl; intuition lra. }
      rounding ltac:(slopes1 (/ 2 / mean)); fold (c a) (m a).
      rewrite <- (sqrt_sqrt _ Pc) at 2; rewrite <- (sqrt_sqrt _ Pm) at 2; unfold mean; field; lra.
    + assert (0 <= c a /\ 0 <= m a) as [Pc Pm] by (unfold c, m; eauto using at_most_ok, zero_ok).
      destruct is_exact.
      * rounding no_slopes; fold (c a) (m a); replace (c a) with (m a) by (symmetry; auto); lra.
      * apply round_cell_ok with (s := 0) (d := / u * (sqrt (c a) - sqrt (m a))); finish.
        -- apply times_ok, difference_ok; auto using per_u_ok, square_root_ok.
        -- pose proof u_range; unfold c, m; field; lra.
  - operand S a Ca Ma; passing no_slopes.
  - operand S a Ca Ma; operand S b Cb Mb; rounding ltac:(slopes2 1 1).
    exists (c a), (c b); auto 6.
  - operand S a Ca Ma; operand S b Cb Mb; rounding ltac:(slopes2 1 (-1));
      try now apply plus_ok, opposite_ok.
    exists (c a), (- c b); repeat split; auto using float_opp;
      now apply (plain_ok (basis x)), opposite_ok.
  - operand S a Ca Ma; operand S b Cb Mb; rounding ltac:(slopes2 (c b) (m a));
      [apply (multiply_ok c) | apply (multiply_ok m) | intros; apply product_kind_ok | unfold c, m;
        lra];
      auto.
  - operand S a Ca Ma; operand S b Cb Mb; destruct (is_nonzero _) eqn:N; [|easy].
    assert (c b <> 0 /\ m b <> 0) as [] by (unfold c, m; eauto using is_nonzero_ok).
    rounding ltac:(slopes2 (1 / c b) (- (m a / m b / c b))).
    + fold (c a) (c b); replace (c a / c b) with (1 / c b * c a) by now field.
      intros; apply shift_by_ok; auto with cell.
    + unfold c, m in *; now field.
  - operand S a Ca Ma; operand S b Cb Mb; operand S e Ce Me.
    rounding ltac:(slope (c b); [|slopes2 (m a) 1]);
      [apply plus_ok; [apply (multiply_ok c)|] | apply plus_ok; [apply (multiply_ok m)|]
      | unfold c, m; lra]; auto.
  - operand S a Ca Ma; operand S b Cb Mb.
    destruct (abs_secant (c a - c b) (m a - m b) (difference (plain values) (plain values0)))
      as (s & ? & E); auto using difference_ok.
    passing ltac:(slopes2 (/ 2 * (1 + - s)) (/ 2 * (1 + s))); [intros; apply Rmin_case; auto|].
    clear - E; unfold c, m, Rmin in *; do 2 case Rle_dec; split_Rabs; lra.
  - operand S a Ca Ma; operand S b Cb Mb.
    destruct (abs_secant (c a - c b) (m a - m b) (difference (plain values) (plain values0)))
      as (s & ? & E); auto using difference_ok.
    passing ltac:(slopes2 (/ 2 * (1 + s)) (/ 2 * (1 + - s))); [intros; apply Rmax_case; auto|].
    clear - E; unfold c, m, Rmax in *; do 2 case Rle_dec; split_Rabs; lra.
  - operand S a Ca Ma; operand S b Cb Mb; comparing; decided.
  - operand S a Ca Ma; operand S b Cb Mb; comparing; decided.
  - operand S a Ca Ma; operand S b Cb Mb; comparing.
    + apply andb_prop in T as [T U]; split; apply Req_bool_true, Rle_antisym;
        eauto using at_most_ok.
    + apply orb_prop in T as [T|T]; split; apply Req_bool_false; [| | apply not_eq_sym ..];
        apply Rlt_not_eq, (less_than_ok _ _ _ _ T); assumption.
  - operand S e Ce Me; destruct (is_zero _) eqn:Z.
    { operand S b Cb Mb; eapply cell_ok with (d := 0); [slopes1 1|..]; cbn [eval defined];
        rewrite ?Req_bool_true by eauto using is_zero_ok; finish. }
    operand S a Ca Ma; destruct (is_nonzero _) eqn:N.
    { eapply cell_ok with (d := 0); [slopes1 1|..]; cbn [eval defined];
        rewrite ?Req_bool_false by eauto using is_nonzero_ok; finish. }
    operand S b Cb Mb; destruct is_exact; [|easy]; assert (E : c e = m e) by auto; unfold c, m in E.
    destruct (Req_bool (eval x (expression false t e)) 0) eqn:B;
      (eapply cell_ok with (d := 0);
       [match type of B with _ = true => slopes2 0 1 | _ => slopes2 1 0 end|..]);
      cbn [eval defined]; rewrite ?E, ?B; finish.
Qed.

Theorem forward_ok t : sound t (forward (map (prepare k rounds scaled) t) ranges).
Proof.
  induction t as [|i t IH]; [easy|]; split; [|easy].
  generalize (operate_ok i _ _ IH); now destruct i.
Qed.
End Cells.
