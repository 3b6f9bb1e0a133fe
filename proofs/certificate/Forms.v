(** An enclosure is an interval, or a linear form with intervals for coefficients.

    The forms are in [tiny] and in the inputs that a base scales with. They keep an error
    proportional to those inputs however small they are, which no interval can. *)
From Ulpgauge Require Export Powers.

Definition terms := list (nat * interval).
Inductive form := Plain (i : interval) | Linear (l : terms).
Notation nothing := (Linear []).

(** [s] is a sum of multiples of the [b j], each with a factor that [holds] of its entry in [l]. *)
Fixpoint combination {T} (holds : R -> T -> Prop) (b : nat -> R) (l : list (nat * T)) (s : R) :=
  match l with
  | [] => s = 0
  | (j, c) :: rest => exists a r, holds a c /\ combination holds b rest r /\ s = a * b j + r
  end.

Definition within (b : nat -> R) (x : R) (f : form) :=
  match f with Plain i => x in: i | Linear l => combination inside b l x end.

Fixpoint insert t j c (l : terms) : terms :=
  match l with
  | [] => [(j, c)]
  | (k, d) as first :: rest =>
    if (j =? k)%nat then (k, sum t c d) :: rest else first :: insert t j c rest
  end.
Fixpoint merge t (l m : terms) :=
  match l with [] => m | (j, c) :: rest => insert t j c (merge t rest m) end.
Fixpoint scale t a (l : terms) : terms :=
  match l with [] => [] | (j, c) :: rest => (j, times t a c) :: scale t a rest end.

Definition plus t f g :=
  match f, g with
  | Plain a, Plain b => Plain (sum t a b)
  | nothing, h | h, nothing => h
  | Linear l, Linear m => Linear (merge t l m)
  | Plain a, h | h, Plain a => if is_zero a then h else Plain Whole
  end.
Definition form_times t f g :=
  match f, g with
  | Plain a, Plain b => Plain (times t a b)
  | Plain a, Linear l | Linear l, Plain a => Linear (scale t a l)
  | nothing, _ | _, nothing => nothing
  | _, _ => Plain Whole
  end.
Definition opposite f :=
  match f with
  | Plain a => Plain (negative a)
  | Linear l => Linear (map (fun '(j, c) => (j, negative c)) l)
  end.
Definition divide f b :=
  match f with
  | Plain a => Plain (quotient a b)
  | Linear l => Linear (scale true (quotient one b) l)
  end.
Definition plain f := match f with Plain a => a | Linear _ => Whole end.
Definition vanishes f := match f with Plain a => is_zero a | nothing => true | _ => false end.

(** [ranges] holds an interval for each number that the forms are in. *)
Definition range (ranges : list interval) f :=
  match f with
  | Plain a => a
  | Linear l => fold_right (fun '(j, c) => sum true (times true c (nth j ranges Whole))) zero l
  end.

Section Forms.
Variable b : nat -> R.
Notation spans := (combination inside b).

Lemma single_ok j c a : a in: c -> spans [(j, c)] (a * b j).
Proof. exists a, 0; simpl; repeat split; auto; lra. Qed.

Lemma insert_ok t j c a l : a in: c -> forall s, spans l s -> spans (insert t j c l) (a * b j + s).
Proof.
  intros A; induction l as [|[k d] l IH]; simpl; [now exists a, s|]; intros s (e & r & E & R & ->).
  case Nat.eqb_spec; [intros ->; exists (a + e), r | exists e, (a * b j + r)];
    repeat split; auto using sum_ok; lra.
Qed.

Lemma merge_ok t l m y : spans m y -> forall x, spans l x -> spans (merge t l m) (x + y).
Proof.
  intros M; induction l as [|[k d] l IH]; simpl; [intros x ->; now rewrite Rplus_0_l|].
  intros x (e & r & E & R & ->); rewrite Rplus_assoc; auto using insert_ok.
Qed.

Lemma scale_ok t a x l : x in: a -> forall y, spans l y -> spans (scale t a l) (x * y).
Proof.
  intros A; induction l as [|[k d] l IH]; simpl; [intros y ->; lra|].
  intros y (e & r & E & R & ->); exists (x * e), (x * r); repeat split; auto using times_ok; lra.
Qed.

Lemma plus_ok t x y f g : within b x f -> within b y g -> within b (x + y) (plus t f g).
Proof.
  destruct f as [a|[|p l]], g as [c|[|q m]]; intros X Y; unfold plus;
    try (destruct (is_zero _) eqn:Z; [|easy]);
    first [ now apply sum_ok | now apply merge_ok
          | rewrite (X : x = 0), Rplus_0_l | rewrite (Y : y = 0), Rplus_0_r
          | rewrite (is_zero_ok _ _ Z X), Rplus_0_l | rewrite (is_zero_ok _ _ Z Y), Rplus_0_r ];
    assumption.
Qed.

Lemma form_times_ok t x y f g : within b x f -> within b y g -> within b (x * y) (form_times t f g).
Proof.
  destruct f as [a|[|p l]], g as [c|[|q m]]; intros X Y; unfold form_times;
    first [ exact I | now apply times_ok | now apply scale_ok
          | rewrite Rmult_comm; now apply scale_ok | simpl in *; subst; lra ].
Qed.

Lemma opposite_ok x f : within b x f -> within b (- x) (opposite f).
Proof.
  destruct f as [a|l]; [apply negative_ok|]; simpl; revert x.
  induction l as [|[k d] l IH]; simpl; [intros; lra|].
  intros y (e & r & E & R & ->); exists (- e), (- r); repeat split; auto using negative_ok; lra.
Qed.

Lemma divide_ok x y f c : within b x f -> y in: c -> within b (x / y) (divide f c).
Proof.
  destruct f; [apply quotient_ok|]; intros; replace (x / y) with (1 / y * x) by (unfold Rdiv; lra).
  apply scale_ok; auto using quotient_ok, one_ok.
Qed.

Lemma plain_ok x f : within b x f -> x in: plain f.
Proof. now destruct f. Qed.

Lemma vanishes_ok x f : vanishes f = true -> within b x f -> x = 0.
Proof. destruct f as [a|[|]]; [apply is_zero_ok | easy ..]. Qed.

Lemma range_ok ranges x f :
  (forall j, b j in: nth j ranges Whole) -> within b x f -> x in: range ranges f.
Proof.
  intros B; destruct f as [a|l]; [easy|]; revert x.
  induction l as [|[k d] l IH]; [intros x ->; apply zero_ok|].
  intros y (e & r & E & R & ->); apply sum_ok; [now apply times_ok | now apply IH].
Qed.
End Forms.
