(** The checker, and the theorem that what it accepts is true. *)
From Coq Require Import PrimFloat Uint63.
From Ulpgauge Require Export Ratio.

(** A cut halves the range of one input. *)
Inductive cuts := Leaf | Cut (i : nat) (lower upper : cuts).

(** Any cut point is sound. A range of one sign that covers many binades is cut by binades. *)
Definition cut_point (l h : float64) : float64 :=
  let by_binades a b := (let s := PrimFloat.sqrt a * PrimFloat.sqrt b in s / mantissa s)%float in
  (if (0 <? l) && (256 * l <? h) then by_binades l h
   else if (h <? 0) && (l <? 256 * h) then - by_binades (- h) (- l)
   else if (l =? 0) && (0x1p100 <? h) then 1
   else if (h =? 0) && (l <? -0x1p100) then -1 else l * 0.5 + h * 0.5)%float.

Fixpoint halves (i : nat) (box : list interval) :=
  match box, i with
  | Between l h :: rest, O =>
    let c := cut_point l h in (from_ends l c :: rest, from_ends c h :: rest)
  | first :: rest, S i => let (lower, upper) := halves i rest in (first :: lower, first :: upper)
  | _, _ => (box, box)
  end.

Fixpoint all_leaves (accepts : list interval -> bool) (tree : cuts) box :=
  match tree with
  | Leaf => accepts box
  | Cut i lower upper =>
    let (a, b) := halves i box in
      if all_leaves accepts lower a then all_leaves accepts upper b else false
  end.

(** A tree is written in postfix order, seven bytes to a word: 1 is a leaf, [2 + i] is a cut
    of input
    [i], and 0 is padding. Nothing is proved of this, since every tree covers its box. *)
Definition push (stack : option (list cuts)) (byte : int) :=
  match stack, Z.to_nat (Uint63.to_Z byte) with
  | _, O => stack
  | Some trees, 1%nat => Some (Leaf :: trees)
  | Some (upper :: lower :: trees), S (S i) => Some (Cut i lower upper :: trees)
  | _, _ => None
  end.
Definition push_word stack (word : int) :=
  fold_left (fun stack shift => push stack (word >> shift land 255)%uint63)
            [48; 40; 32; 24; 16; 8; 0]%uint63 stack.
Definition decode (code : list (list int)) :=
  fold_left (fun stack words => fold_left push_word words stack) code (Some []).

(** The backward pass is first tried with the quicker arithmetic. *)
Definition accepts k subject_steps base base_steps limit box :=
  let ranges := tiny_interval k :: box in
  let cells := forward subject_steps ranges in
  let base_cells := forward base_steps ranges in
  let meets tight :=
    at_most (ratio k ranges base base_cells (backward tight cells [Plain one] nothing)) limit in
  match cells with Cell _ _ _ _ :: _ => if meets false then true else meets true | _ => false end.

(** [scaled] marks the inputs to follow as linear forms. Like the tree, it is only a hint. *)
Definition check (F : formats) box (ulps : Q) (subject base : tape) scaled code :=
  let k := format_limits in
  match decode code with
  | Some [tree] =>
    all_leaves (accepts k (map (prepare k true scaled) subject) base (map (prepare k false []) base)
                        (enclose (2 * ulps)))
               tree (map (fun '(lo, hi) => enclose_range lo hi) box)
  | _ => false
  end.

Definition holds (box : list interval) (x : nat -> R) := forall i, x i in: nth i box Whole.

Lemma halves_ok box : forall i x, holds box x ->
  holds (fst (halves i box)) x \/ holds (snd (halves i box)) x.
Proof.
  induction box as [|first rest IH]; intros [|i] x H; auto.
  - destruct first as [|l h]; auto; destruct (H O) as (_ & _ & ?).
    destruct (Rle_or_lt (x O) (value (cut_point l h))); [left | right];
      (intros [|j]; [apply from_ends_ok; intros _; lra | apply (H (S j))]).
  - replace (halves (S i) _) with (let (a, b) := halves i rest in (first :: a, first :: b))
      by now destruct first.
    destruct (IH i (fun j => x (S j)) (fun j => H (S j))) as [G|G]; [left | right];
      destruct (halves i rest); (intros [|j]; [apply (H O) | apply G]).
Qed.

Lemma all_leaves_ok accepts x tree : forall box, all_leaves accepts tree box = true ->
  holds box x ->
  exists leaf, accepts leaf = true /\ holds leaf x.
Proof.
  induction tree as [|i lower L upper U]; intros box A H; [now exists box|]; simpl in A.
  apply (halves_ok _ i) in H; destruct (halves i box); apply andb_prop in A as [].
  destruct H; eauto.
Qed.

Theorem certified scaled code F box ulps subject base :
  check F box ulps subject base scaled code = true -> bound F box ulps subject base.
Proof.
  unfold check; cbv zeta; destruct (decode code) as [[|tree [|]]|]; try easy; intros C x X B.
  destruct (all_leaves_ok _ x _ _ C) as (leaf & A & H).
  { intros i; generalize (B i); generalize (x i); clear; intros v; revert i.
    induction box as [|[lo hi] box IH]; intros [|i] B; try easy;
      [now apply enclose_range_ok, B | now apply IH]. }
  assert (R : forall j, basis x j in: nth j (tiny_interval format_limits :: leaf) Whole)
    by (intros [|j]; [apply tiny_ok | apply H]).
  pose proof (forward_ok x true scaled _ X R subject) as S.
  pose proof (forward_ok x false [] _ X R base) as T; pose proof (sound_nth _ _ _ _ 0 S) as D.
  unfold accepts in A; cbv zeta in A; destruct (forward _ _) as [|[|] cells] in S, D, A; try easy.
  destruct D as (? & ? & _); cbv zeta; do 2 (split; [easy|]).
  assert (W : weighted x [Plain one] (error x true subject) (error x true subject 0)).
  { exists 1, 0; split; [apply one_ok | split; [easy | lra]]. }
  apply orb_prop in A as [A|A];
    [destruct (backward_ok x false _ _ _ _ nothing _ 0 S W eq_refl) as (e & E & Q)
    |destruct (backward_ok x true _ _ _ _ nothing _ 0 S W eq_refl) as (e & E & Q)];
    destruct (ratio_ok x _ _ _ _ _ _ _ R T E (enclose_ok _) A) as [? L]; (split; [easy|]);
    rewrite Q2R_mult, whole_Q in L; rewrite Rmult_0_r, Rplus_0_r in Q; unfold error in Q;
    pose proof u_range; rewrite Q, Rabs_mult, (Rabs_pos_eq u), eps_u by lra; nra.
Qed.
