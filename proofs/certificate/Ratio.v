(** An error over a base. If the error is a linear form, each part of the base takes the terms that
    it can cover: [abs(f)] that of [f], a norm those of its entries, by Cauchy and Schwarz, and
    [tiny] or any other positive number that of [tiny]. *)
From Ulpgauge Require Export Backward.

(** A factor, and the terms that are left. *)
Definition covering := (interval * terms)%type.

Fixpoint take (j : nat) (l : terms) : covering :=
  match l with
  | [] => (zero, [])
  | (n, c) :: rest =>
    if (j =? n)%nat then (size c, rest) else let (p, others) := take j rest in (p, (n, c) :: others)
  end.

Definition take_input (t : tape) a l :=
  match nth_error t a with Some (input i) => take (S i) l | _ => (zero, l) end.
Definition values_of c := match c with Cell v _ _ _ => plain v | Unknown => Whole end.
Definition hypot p q := square_root (sum true (square p) (square q)).
Definition then_cover (first : covering) (second : terms -> covering) join : covering :=
  let (p, l) := first in let (q, l) := second l in (join p q, l).
Definition adjust (f : interval -> interval) (c : covering) : covering := (f (fst c), snd c).

(** By instruction [n] of the base, or by its square root. A factor must be the second operand. *)
Fixpoint cover k (t : tape) (cells : list cell) (n : nat) (by_root : bool) (l : terms) : covering :=
  match t, cells, n with
  | _ :: t, _ :: cells, S n => cover k t cells n by_root l
  | i :: t, c :: cells, O =>
    let values a := values_of (nth a cells Unknown) in
    let both a b join :=
      if at_most zero (values a) && at_most zero (values b)
      then then_cover (cover k t cells a by_root l) (cover k t cells b by_root) join
        else (zero, l) in
    let with_factor a b f :=
      if less_than zero (values b) then adjust (fun p => f p (values b)) (cover k t cells a false l)
      else (zero, l) in
    match i, by_root with
    | max a b, _ => both a b (sum true)
    | add a b, true => both a b hypot
    | mul a b, true => if (a =? b)%nat then take_input t a l else (zero, l)
    | _, true => (zero, l)
    | add a b, _ => both a b maximum
    | mul a b, _ => with_factor a b quotient
    | div a b, _ => with_factor a b (times true)
    | root a, _ => cover k t cells a true l
    | abs a, _ => take_input t a l
    | input i, _ => if at_most zero (values_of c) then take (S i) l else (zero, l)
    | least_normal, _ => take O l
    | _, _ =>
      if less_than zero (values_of c)
      then adjust (fun p => times true p (quotient (tiny_interval k) (values_of c))) (take O l)
      else (zero, l)
    end
  | _, _, _ => (zero, l)
  end.

Definition ratio k ranges (base : tape) (cells : list cell) (error : form) :=
  let values := values_of (nth 0 cells Unknown) in
  if vanishes error then if at_most zero values then zero else Whole else
  match error with
  | Plain e => if less_than zero values then quotient (size e) values else Whole
  | Linear l =>
    let (p, others) := cover k base cells 0 false l in
    if at_most zero values && is_zero (range ranges (Linear others)) then p else Whole
  end.

Section Ratio.
Context {F : formats} (x : nat -> R).
Notation k := format_limits.
Notation spans := (combination inside (basis x)).

Definition covers (l : terms) (v : R) (c : covering) := forall e, spans l e ->
  exists p r, p in: fst c /\ 0 <= p /\ spans (snd c) r /\ Rabs e <= p * v + Rabs r.

Lemma cover_none l v : covers l v (zero, l).
Proof. intros e E; exists 0, e; split; [apply zero_ok|]; repeat split; auto; lra. Qed.

Lemma take_term j l : forall e, spans l e ->
  exists b s, Rabs b in: fst (take j l) /\ spans (snd (take j l)) s /\ e = b * basis x j + s.
Proof.
  induction l as [|[n c] l IH]; simpl take.
  - exists 0, e; rewrite Rabs_R0; split; [apply zero_ok | split; [easy | lra]].
  - intros e (a & r & A & R & ->); case Nat.eqb_spec; [intros ->|intros _].
    + exists a, r; split; [now apply size_ok | easy].
    + destruct (IH r R) as (b & s & ? & ? & ->), (take j l); exists b, (a * basis x n + s).
      repeat split; [easy | now exists a, s | lra].
Qed.

Lemma take_ok j l : covers l (Rabs (basis x j)) (take j l).
Proof.
  intros e (b & s & ? & ? & ->)%(take_term j); exists (Rabs b), s.
  rewrite <- Rabs_mult; auto using Rabs_pos, Rabs_triang.
Qed.

Lemma take_input_ok t : forall a l,
  covers l (Rabs (eval x (expression false t a))) (take_input t a l).
Proof.
  unfold take_input; induction t as [|i t IH]; intros [|a] l; try apply cover_none; [|apply IH].
  destruct i; try apply cover_none; apply (take_ok (S i)).
Qed.

Lemma then_cover_ok l first second join v w total :
  covers l v first -> (forall l, covers l w (second l)) ->
  (forall p q a b, p in: a -> q in: b -> 0 <= p -> 0 <= q ->
     exists s, s in: join a b /\ 0 <= s /\ p * v + q * w <= s * total) ->
  covers l total (then_cover first second join).
Proof.
  intros A B J e E; destruct (A e E) as (p & r & P & ? & R & ?), first as [a m]; simpl in *.
  destruct (B m r R) as (q & s & Q & ? & ? & ?), (second m) as [b others].
  destruct (J p q a b) as (j & ? & ? & ?); auto; exists j, s; repeat split; auto; lra.
Qed.

Lemma adjust_ok l c f v w factor : covers l v c -> 0 <= factor -> v = factor * w ->
  (forall p a, p in: a -> p * factor in: f a) -> covers l w (adjust f c).
Proof.
  intros C P -> A e E; destruct (C e E) as (p & r & ? & ? & ? & ?).
  exists (p * factor), r; repeat split; simpl; auto; nra.
Qed.

Lemma cauchy_schwarz p q v w : 0 <= v -> 0 <= w ->
  p * sqrt v + q * sqrt w <= sqrt (p * p + q * q) * sqrt (v + w).
Proof.
  intros V W; generalize (sqrt_cauchy p q (sqrt v) (sqrt w)); unfold Rsqr; now rewrite !sqrt_sqrt.
Qed.

Lemma values_of_ok t cells n : sound x false t cells ->
  eval x (expression false t n) in: values_of (nth n cells Unknown).
Proof.
  intros S; generalize (sound_nth _ _ _ _ n S); destruct (nth _ _ _); [easy|].
  intros (_ & _ & V & _); apply (plain_ok _ _ _ V).
Qed.

Lemma cover_ok t : forall cells n (by_root : bool) l, sound x false t cells ->
  let v := eval x (expression false t n) in
  covers l (if by_root then sqrt v else v) (cover k t cells n by_root l).
Proof.
  induction t as [|i t IH]; intros [|c cells] n by_root l S; try apply cover_none.
  pose proof (values_of_ok _ _ 0 S) as V; destruct S as [_ S], n as [|n]; [|now apply IH].
  pose proof (fun n => values_of_ok _ _ n S) as W; cbn [nth] in V; cbv zeta in *.
  assert (T := take_ok O l); pose proof tiny_range.
  cbn [basis] in T; rewrite Rabs_pos_eq in T by lra.
  assert (Other : covers l (eval x (expression false (i :: t) 0))
    (if less_than zero (values_of c)
     then adjust (fun p => times true p (quotient (tiny_interval k) (values_of c))) (take O l)
     else (zero, l))).
  { destruct (less_than _ _) eqn:P; [|apply cover_none].
    pose proof (less_than_ok _ _ _ _ P zero_ok V); set (v := eval _ _) in *.
    apply adjust_ok with tiny (tiny / v); auto using times_ok, quotient_ok, tiny_ok;
      [apply Rlt_le, Rdiv_lt_0_compat | field]; lra. }
  pose proof (fun n l => IH cells n true l S) as Root;
    pose proof (fun n l => IH cells n false l S) as Self.
  destruct i, by_root; try apply cover_none; try exact Other; clear Other IH;
    cbn [cover expression term rounded eval] in *; cbv zeta beta iota in *;
    try (destruct (_ && _) eqn:P; [|apply cover_none]; apply andb_prop in P as [P Q];
         apply (at_most_ok _ _ _ _ ) with (2 := zero_ok) (3 := W a) in P;
         apply (at_most_ok _ _ _ _ ) with (2 := zero_ok) (3 := W b) in Q;
         first [eapply then_cover_ok; [apply Root | apply Root|]
               | eapply then_cover_ok; [apply Self | apply Self|]]; intros p q f g ? ? ? ?);
    try (destruct (less_than _ _) eqn:P; [|apply cover_none];
         apply (less_than_ok _ _ _ _) with (2 := zero_ok) (3 := W b) in P); auto;
    try set (va := eval x (expression false t a)) in *;
    try set (vb := eval x (expression false t b)) in *.
  - destruct (at_most _ _) eqn:P; [|apply cover_none].
    rewrite <- (Rabs_pos_eq _ (at_most_ok _ _ _ _ P zero_ok V)); apply (take_ok (Datatypes.S i)).
  - apply take_input_ok.
  - exists (sqrt (p * p + q * q)); repeat split; auto using sqrt_pos, cauchy_schwarz.
    apply square_root_ok, sum_ok; now apply square_ok.
  - exists (Rmax p q); pose proof (Rmax_l p q); pose proof (Rmax_r p q).
    repeat split; auto using maximum_ok; nra.
  - case Nat.eqb_spec; [intros <- | intros _; apply cover_none].
    change (va * vb) with (Rsqr va); rewrite sqrt_Rsqr_abs; apply take_input_ok.
  - apply adjust_ok with va (/ vb); [apply Self | now apply Rlt_le, Rinv_0_lt_compat | field;
      lra |].
    intros; apply quotient_ok; [easy | apply W].
  - apply adjust_ok with va vb; [apply Self | lra | field; lra |].
    intros; apply times_ok; [easy | apply W].
  - exists (p + q); pose proof (sqrt_le_1_alt _ _ (Rmax_l va vb)).
    pose proof (sqrt_le_1_alt _ _ (Rmax_r va vb)); repeat split; auto using sum_ok; nra.
  - exists (p + q); pose proof (Rmax_l va vb); pose proof (Rmax_r va vb).
    repeat split; auto using sum_ok; nra.
Qed.

Theorem ratio_ok ranges base cells error e limit most :
  (forall j, basis x j in: nth j ranges Whole) -> sound x false base cells ->
  within (basis x) e error -> most in: limit ->
  at_most (ratio k ranges base cells error) limit = true ->
  defined x (expression false base 0) /\ Rabs e <= most * eval x (expression false base 0).
Proof.
  intros B S E M L; pose proof (values_of_ok _ _ 0 S) as V; unfold ratio in L; cbv zeta in L; split.
  { generalize (sound_nth _ _ _ _ 0 S); destruct (nth _ _ _); [|now intros []].
    destruct (vanishes _), error; try easy; now destruct (cover _ _ _ _ _ _). }
  pose proof (fun l => cover_ok base cells 0 false l S) as C; cbv zeta iota in C.
  set (v := eval _ _) in *; set (values := values_of _) in *.
  enough (exists p, p <= most /\ 0 <= v /\ Rabs e <= p * v) as (p & ? & ? & ?) by nra.
  destruct (vanishes error) eqn:Z; [|destruct error as [a|l]].
  - destruct (at_most zero values) eqn:P; [|easy]; exists 0.
    rewrite (vanishes_ok _ _ _ Z E), Rabs_R0; repeat split; eauto using at_most_ok, zero_ok; lra.
  - destruct (less_than zero values) eqn:P; [|easy]; exists (Rabs e / v).
    pose proof (less_than_ok _ _ _ _ P zero_ok V); repeat split; [|lra | right; field; lra].
    apply (at_most_ok _ _ _ _ L); auto using quotient_ok, size_ok.
  - destruct (C l e E) as (p & r & P & _ & R & H), (cover _ _ _ _ _ _) as [a others].
    destruct (_ && _) eqn:N; [|easy]; apply andb_prop in N as [N O]; exists p.
    rewrite (is_zero_ok r _ O), Rabs_R0 in H by now apply (range_ok (basis x)).
    repeat split; eauto using at_most_ok, zero_ok; lra.
Qed.
End Ratio.
