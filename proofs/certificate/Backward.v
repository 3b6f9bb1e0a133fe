(** The backward pass. A weight is the factor by which an instruction's error reaches the result. It
    sums the products of slopes over all paths, so an error that arrives twice can cancel. *)
From Ulpgauge Require Export Cells.

Fixpoint add_weight t (n : nat) (w : form) (weights : list form) :=
  match n, weights with
  | O, [] => [w]
  | O, first :: rest => plus t w first :: rest
  | S n, [] => nothing :: add_weight t n w []
  | S n, first :: rest => first :: add_weight t n w rest
  end.

Definition along t w s :=
  match s with Same => w | Opposite => opposite w | By f => form_times t w f end.

Fixpoint pass_back t w (slopes : list (nat * slope)) weights :=
  match slopes with
  | [] => weights
  | (n, s) :: rest => add_weight t n (along t w s) (pass_back t w rest weights)
  end.

(** Adds each weight times its local error to [total]. *)
Fixpoint backward t (cells : list cell) (weights : list form) (total : form) :=
  match cells, weights with
  | _, [] => total
  | _ :: earlier, nothing :: rest => backward t earlier rest total
  | Cell _ _ local slopes :: earlier, w :: rest =>
    backward t earlier (pass_back t w slopes rest)
      (if vanishes local then total else plus t total (form_times t w local))
  | _, _ => Plain Whole
  end.

Section Backward.
Context {F : formats} (x : nat -> R) (tight : bool).
Notation within := (within (basis x)).

Fixpoint weighted (weights : list form) (errors : nat -> R) (s : R) :=
  match weights with
  | [] => s = 0
  | w :: rest =>
    exists a r, within a w /\ weighted rest (fun n => errors (S n)) r /\ s = a * errors O + r
  end.

Lemma add_weight_ok a w n : within a w -> forall weights errors s, weighted weights errors s ->
  weighted (add_weight tight n w weights) errors (a * errors n + s).
Proof.
  intros A; induction n as [|n IH]; intros [|first rest] errors s.
  - now exists a, s.
  - intros (b & r & B & R & ->); exists (a + b), r; repeat split; auto using plus_ok; lra.
  - intros H; exists 0, (a * errors (S n) + s); repeat split; [|lra].
    now apply (IH [] (fun n => errors (S n))).
  - intros (b & r & B & R & ->); exists b, (a * errors (S n) + r); repeat split; [easy | | lra].
    now apply (IH _ (fun n => errors (S n))).
Qed.

Lemma pass_back_ok a w weights errors r slopes : within a w -> weighted weights errors r ->
  forall s, combination (has_slope x) errors slopes s ->
  weighted (pass_back tight w slopes weights) errors (a * s + r).
Proof.
  intros A R; induction slopes as [|[n f] rest IH]; simpl.
  - intros s ->; now rewrite Rmult_0_r, Rplus_0_l.
  - intros s (b & q & B & Q & ->); replace (_ + r) with (a * b * errors n + (a * q + r)) by lra.
    apply add_weight_ok; auto; destruct f; simpl in B |- *; [| |now apply form_times_ok]; subst b.
    + now rewrite Rmult_1_r.
    + replace (a * -1) with (- a) by lra; now apply opposite_ok.
Qed.

Theorem backward_ok rounds t : forall cells weights total s d,
  sound x rounds t cells -> weighted weights (error x rounds t) s -> within d total ->
  exists e, within e (backward tight cells weights total) /\ s + u * d = u * e.
Proof.
  assert (Any : forall y, exists e, within e (Plain Whole) /\ y = u * e).
  { intros y; pose proof u_range; exists (y / u); split; [easy | field; lra]. }
  induction t as [|i t IH]; intros [|c cells] [|w weights] total s d S W D; try easy;
    try apply Any; try (exists d; rewrite (W : s = 0); split; [now try destruct c | lra]).
  destruct S as [[_ E] S]; destruct W as (a & r & A & R & ->).
  assert (Skip : w = nothing -> exists e,
    within e (backward tight cells weights total) /\
      a * error x rounds (i :: t) 0 + r + u * d = u * e).
  { intros ->; rewrite (A : a = 0), Rmult_0_l, Rplus_0_l; now apply IH. }
  destruct c as [|values is_exact local slopes]; [destruct w as [|[|]]; auto; apply Any|].
  destruct E as (s & l & C & L & E).
  destruct (IH cells (pass_back tight w slopes weights)
              (if vanishes local then total else plus tight total (form_times tight w local))
              (a * s + r) (d + a * l)) as (e & ? & ?); auto using pass_back_ok.
  - destruct (vanishes local) eqn:V; [|auto using plus_ok, form_times_ok].
    now rewrite (vanishes_ok _ _ _ V L), Rmult_0_r, Rplus_0_r.
  - destruct w as [|[|]]; auto; exists e; (split; [easy|]); unfold error; rewrite E; lra.
Qed.
End Backward.
