(** A verified checker for sums of products, in any order, fused or not.

    [analyse e] returns (n, c, m) such that, with S the sum of the terms' magnitudes,
      |computed - exact| <= v (n + c v) S + m u tiny.
    n is the depth in roundings, and m counts the roundings that can underflow. Underflow adds no
    second-order term to m: a rounding below 2 tiny does not amplify earlier errors, and above it
    S is so large that c absorbs them. *)
From Coq Require Import Qminmax.
From Ulpgauge Require Export Rounding.

Record budget := Budget { depth : Q; second : Q; underflows : Q }.

Fixpoint yields_float (e : expr) : bool :=
  match e with
  | Input _ | Subject _ => true
  | Neg a | Abs a => yields_float a
  | _ => false
  end.

Definition sums_floats (e : expr) : bool :=
  match e with Add a b | Sub a b => yields_float a && yields_float b | _ => false end.

Definition join (a b : budget) :=
  Budget (Qmax (depth a) (depth b)) (Qmax (second a) (second b)) (underflows a + underflows b).

(** What one more rounding adds to c, given u <= 1/256. *)
Definition growth (b : budget) : Q :=
  Qred ((depth b + second b * (1 # 256) + underflows b * (257 # 512)) / (1 - underflows b * (1 # 512))).

Fixpoint analyse (e : expr) : option budget :=
  match e with
  | Add a b | Sub a b =>
    match analyse a, analyse b with Some p, Some q => Some (join p q) | _, _ => None end
  | Neg a => analyse a
  | Subject a =>
    match analyse a with
    | Some p => if Qle_bool (underflows p) 256
                then Some (Budget (depth p + 1) (second p + growth p)
                                  (underflows p + if sums_floats a then 0 else 1))
                else None
    | None => None
    end
  | _ => Some (Budget 0 0 0)
  end.

(** Whether [e] is within [eps * (ulps * S + underflow * tiny)]. *)
Definition check (ulps underflow : Q * Q) (e : expr) : bool :=
  match analyse e with
  | Some b => Qle_bool (depth b) (2 * fst ulps) && Qle_bool (second b - depth b) (4 * snd ulps)
              && Qle_bool 0 (snd ulps)
              && Qle_bool (underflows b) (2 * fst underflow) && Qle_bool 0 (snd underflow)
  | None => false
  end.

Lemma Q2R_max a b : Q2R (Qmax a b) = Rmax (Q2R a) (Q2R b).
Proof.
  destruct (Q.max_spec_le a b) as [[H E]|[H E]]; rewrite (Qeq_eqR _ _ E); apply Qle_Rle in H.
  - now rewrite Rmax_right.
  - now rewrite Rmax_left.
Qed.

Lemma Qle_bool_R a b : Qle_bool a b = true -> Q2R a <= Q2R b.
Proof. intros H; now apply Qle_Rle, Qle_bool_iff. Qed.

Section Sums.
Context {F : formats}.

Definition approx (n c m computed exact size : R) :=
  (0 <= n /\ 0 <= c /\ 0 <= m) /\ Rabs exact <= size /\
  Rabs (computed - exact) <= v * (n + c * v) * size + m * (u * tiny).

Lemma approx_exact x : approx 0 0 0 x x (Rabs x).
Proof. repeat split; try lra; rewrite Rminus_diag_eq, Rabs_R0; lra. Qed.

Lemma approx_opp n c m y x s : approx n c m y x s -> approx n c m (- y) (- x) s.
Proof. unfold approx; replace (- y - - x) with (- (y - x)) by ring; now rewrite !Rabs_Ropp. Qed.

Lemma approx_weaken n c m y x s n' c' :
  approx n c m y x s -> n <= n' -> c <= c' -> approx n' c' m y x s.
Proof.
  intros (P & S & E) Hn Hc; pose proof v_range; pose proof (Rabs_pos x); repeat split; try lra.
  assert (0 <= v * ((n' - n) + (c' - c) * v) * s) by positive; lra.
Qed.

Lemma approx_add n c m y x s n' c' m' y' x' s' :
  approx n c m y x s -> approx n' c' m' y' x' s' ->
  approx (Rmax n n') (Rmax c c') (m + m') (y + y') (x + x') (s + s').
Proof.
  intros A B.
  destruct (approx_weaken _ _ _ _ _ _ _ _ A (Rmax_l n n') (Rmax_l c c')) as (P & S & E).
  destruct (approx_weaken _ _ _ _ _ _ _ _ B (Rmax_r n n') (Rmax_r c c')) as (P' & S' & E').
  unfold approx; rewrite !abs_le in *; lra.
Qed.

Lemma approx_round n c m y x s d k :
  approx n c m y x s -> m <= 256 -> d * (1 - m / 512) = n + c / 256 + m * (257 / 512) ->
  0 <= k -> (Rabs y < 2 * tiny -> Rabs (rnd y - y) <= k * (u * tiny)) ->
  approx (n + 1) (c + d) (m + k) (rnd y) x s.
Proof.
  intros ((Pn & Pc & Pm) & S & E) Hm Hd Pk Small.
  pose proof u_range; pose proof v_range; pose proof v_u; pose proof tiny_range.
  assert (Pd : 0 <= d) by nra. assert (Ps : 0 <= s) by (pose proof (Rabs_pos x); lra).
  repeat split; try lra.
  enough (Rabs (rnd y - y) <= v * ((1 + d * v) * s) + k * (u * tiny)) by (rewrite abs_le in *; lra).
  destruct (Rlt_le_dec (Rabs y) (2 * tiny)) as [L|L].
  - assert (0 <= v * ((1 + d * v) * s)) by positive.
    specialize (Small L); lra.
  - assert (0 <= k * (u * tiny)) by positive.
    enough (Rabs y <= (1 + d * v) * s) by (generalize (rnd_normal y); nra).
    assert (Y : Rabs y <= s + v * (n + c * v) * s + m * (u * tiny)) by (rewrite abs_le in *; lra).
    assert (Mu : 0 <= m * u <= m / 256) by (clear - Pm H; nra).
    assert (Y' : Rabs y * (1 - m * u / 2) <= (1 + v * (n + c * v)) * s) by (clear - Y Mu L; nra).
    assert (G : 1 + v * (n + c * v) <= (1 + d * v) * (1 - m * u / 2)).
    { assert (u <= v * (257 / 256)) by (clear - H H0 H1; nra).
      assert (0 <= m * (v * (257 / 256) - u)) by positive.
      assert (0 <= d * v * (m / 256 - m * u)) by positive.
      assert (0 <= c * v * (/ 256 - v)) by positive.
      apply (f_equal (Rmult v)) in Hd; lra. }
    apply Rmult_le_reg_r with (1 - m * u / 2); [lra|].
    apply (Rmult_le_compat_r s _ _ Ps) in G; lra.
Qed.

Variable x : nat -> R.
Hypothesis floats : forall i, is_float (x i).

(** The sum without its roundings, and the sum of its terms' magnitudes. *)
Fixpoint ideal (e : expr) : R :=
  match e with
  | Add a b => ideal a + ideal b | Sub a b => ideal a - ideal b
  | Neg a => - ideal a | Subject a => ideal a
  | _ => eval x e
  end.

Fixpoint size (e : expr) : R :=
  match e with
  | Add a b | Sub a b => size a + size b
  | Neg a | Subject a => size a
  | _ => Rabs (eval x e)
  end.

Lemma yields_float_sound e : yields_float e = true -> is_float (eval x e).
Proof. induction e; try easy; simpl; auto using float_rnd, float_opp, float_abs. Qed.

Lemma sums_floats_sound e :
  sums_floats e = true -> Rabs (eval x e) < 2 * tiny -> rnd (eval x e) = eval x e.
Proof.
  destruct e; try easy; simpl; intros [A B]%andb_prop;
  apply small_sum_exact; auto using yields_float_sound, float_opp.
Qed.

Lemma analyse_sound e : forall b, analyse e = Some b ->
  approx (Q2R (depth b)) (Q2R (second b)) (Q2R (underflows b)) (eval x e) (ideal e) (size e).
Proof.
  induction e; intros r; cbn [analyse];
  try (intros [= <-]; cbn [depth second underflows]; rewrite RMicromega.Q2R_0; apply approx_exact).
  - destruct (analyse e) as [p|]; [|easy]; destruct (Qle_bool _ _) eqn:M; [|easy].
    apply Qle_bool_R in M; replace (Q2R 256) with 256 in M by (unfold Q2R; simpl; lra).
    intros [= <-]; cbn [depth second underflows eval ideal size].
    rewrite !Q2R_plus, RMicromega.Q2R_1; apply approx_round; auto.
    + unfold growth; rewrite (Qeq_eqR _ _ (Qred_correct _)), Q2R_div.
      * rewrite Q2R_minus, !Q2R_plus, !Q2R_mult.
        generalize dependent (Q2R (underflows p)); generalize (Q2R (depth p)), (Q2R (second p)).
        intros; unfold Q2R; simpl; field; lra.
      * intros E%Qeq_eqR; rewrite Q2R_minus, Q2R_mult in E; lra.
    + destruct (sums_floats e); lra.
    + intros L; destruct (sums_floats e) eqn:E.
      * rewrite sums_floats_sound, Rminus_diag_eq, Rabs_R0 by easy; lra.
      * apply rnd_small in L; lra.
  - intros H; now apply approx_opp, IHe.
  - destruct (analyse e1), (analyse e2); try easy; intros [= <-]; simpl.
    rewrite !Q2R_max, Q2R_plus; apply approx_add; auto.
  - destruct (analyse e1), (analyse e2); try easy; intros [= <-]; simpl.
    rewrite !Q2R_max, Q2R_plus; apply approx_add, approx_opp; auto.
Qed.

Theorem check_sound ulps underflow e : check ulps underflow e = true ->
  Rabs (eval x e - ideal e) <= eps * (constant ulps * size e + constant underflow * tiny).
Proof.
  unfold check, constant; destruct (analyse e) as [b|] eqn:A; [|easy].
  rewrite !Bool.andb_true_iff.
  intros ((((K0%Qle_bool_R & K1%Qle_bool_R) & K2%Qle_bool_R) & U0%Qle_bool_R) & U1%Qle_bool_R).
  rewrite ?Q2R_minus, Q2R_mult in *.
  destruct (analyse_sound e b A) as ((Pn & Pc & Pm) & S & E); apply Rle_trans with (1 := E).
  pose proof u_range as Hu; pose proof v_range as Hv; pose proof v_u as Huv; pose proof tiny_range.
  assert (Ps : 0 <= size e) by (pose proof (Rabs_pos (ideal e)); lra); clear E S A.
  set (n := Q2R (depth b)) in *; set (c := Q2R (second b)) in *; set (m := Q2R (underflows b)) in *.
  set (k0 := Q2R (fst ulps)) in *; set (k1 := Q2R (snd ulps)) in *; rewrite eps_u.
  assert (R : v * (n + c * v) <= u * (2 * k0 + 4 * k1 * u)).
  { replace v with (u * (1 - v)) at 1 by lra; rewrite Rmult_assoc; apply Rmult_le_compat_l; [lra|].
    assert (0 <= c * v * v) by positive.
    assert (0 <= (4 * k1 - (c - n)) * v) by positive.
    assert (0 <= k1 * (u - v)) by positive; lra. }
  apply (Rmult_le_compat_r _ _ _ Ps) in R.
  assert (0 <= (2 * Q2R (fst underflow) - m) * u * tiny) by positive.
  assert (0 <= Q2R (snd underflow) * u * u * tiny) by positive; lra.
Qed.
End Sums.
