(** The forward pass. Each instruction has a computed and an exact value, and their difference is

      e = the sum over its operands of slope * their e  +  u * local.

    The slopes are secants, so this is an identity. A cell encloses the values, the slopes and the
    local error throughout a box. *)
From Ulpgauge Require Export Errors Bound.

Inductive slope := Same | Opposite | By (f : form).
Inductive cell :=
| Unknown
| Cell (values : form) (is_exact : bool) (local : form) (slopes : list (nat * slope)).

Definition cell_of values local slopes :=
  Cell values (match slopes with [] => vanishes local | _ => false end) local slopes.
Definition edge (is_exact : bool) (a : nat) (s : slope) rest :=
  if is_exact then rest else (a, s) :: rest.

(** Of the absolute value, between any two numbers of [a]. *)
Definition abs_slope a :=
  if at_most zero a then one else if at_most a zero then negative one else plus_minus_one.
Definition mean_with_one a := By (Plain (times true half (sum true one a))).

Definition condition (always never is_exact : bool) :=
  if always then cell_of (Plain one) nothing []
  else if never then cell_of (Plain zero) nothing []
  else if is_exact then cell_of (Plain (hull zero one)) nothing [] else Unknown.

Notation "'known' v , e 'of' c ; body" :=
  (match c with Unknown => Unknown | Cell v e _ _ => body end)
  (at level 200, v name, e name, body at level 200).

Section Pass.
Context {F : formats} (k : limits) (rounds : bool) (scaled : list bool).

Definition round_cell ranges kind z local slopes :=
  if rounds then
    let values := with_roundings k kind z in
    if at_most (size (range ranges values)) (largest k)
    then cell_of values (plus true local (rounding_error k kind z)) slopes else Unknown
  else cell_of z local slopes.

Definition literal q :=
  match (if rounds then round_literal q else None) with
  | Some r =>
    if at_most (size (enclose r)) (largest k)
    then cell_of (Plain (hull (enclose q) (enclose r))) (Plain (enclose (power prec * (r - q)))) []
    else Unknown
  | None => round_cell [] General (Plain (enclose q)) nothing []
  end.

Definition multiply (a b : nat) x y :=
  match x with Plain i => if (a =? b)%nat then Plain (square i) else form_times true x y
  | _ => form_times true x y end.

(** [ranges] is that of [tiny], and then the box. *)
Definition operate (i : instruction) (ranges : list interval) (cells : list cell) : cell :=
  match i with
  | input i =>
    cell_of (if nth i scaled false then Linear [(S i, one)] else Plain (nth (S i) ranges Whole))
            nothing []
  | number q => literal q
  | least_normal => cell_of (Plain (tiny_interval k)) nothing []
  | neg a => known x, p of nth a cells Unknown; cell_of (opposite x) nothing (edge p a Opposite [])
  | abs a =>
    known x, p of nth a cells Unknown;
    cell_of (Plain (size (plain x))) nothing (edge p a (By (Plain (abs_slope (plain x)))) [])
  | root a =>
    known x, p of nth a cells Unknown;
    let z := square_root (plain x) in
    if less_than zero (plain x)
    then round_cell ranges General (Plain z) nothing (edge p a (By (Plain (quotient half z))) [])
    else if at_most zero (plain x)
    then round_cell ranges General (Plain z)
           (if p then nothing else Plain (times true (per_u k) (difference z z))) []
    else Unknown
  | is_finite a => known x, p of nth a cells Unknown; cell_of (Plain one) nothing []
  | add a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    round_cell ranges (Sum (plain x) (plain y)) (plus true x y) nothing
      (edge p a Same (edge q b Same []))
  | sub a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    round_cell ranges (Sum (plain x) (plain (opposite y))) (plus true x (opposite y)) nothing
      (edge p a Same (edge q b Opposite []))
  | mul a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    round_cell ranges (product_kind (plain x) (plain y)) (multiply a b x y) nothing
      (edge p a (By y) (edge q b (By x) []))
  | fma a b c =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    known z, r of nth c cells Unknown;
    round_cell ranges General (plus true (multiply a b x y) z) nothing
      (edge p a (By y) (edge q b (By x) (edge r c Same [])))
  | div a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    if is_nonzero (plain y) then
      let z := divide x (plain y) in
      let inverse := quotient one (plain y) in
      round_cell ranges (shift_by inverse) z nothing
        (edge p a (By (Plain inverse)) (edge q b (By (opposite (divide z (plain y)))) []))
    else Unknown
  | min a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    let s := abs_slope (difference (plain x) (plain y)) in
    cell_of (Plain (minimum (plain x) (plain y))) nothing
      (edge p a (mean_with_one (negative s)) (edge q b (mean_with_one s) []))
  | max a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    let s := abs_slope (difference (plain x) (plain y)) in
    cell_of (Plain (maximum (plain x) (plain y))) nothing
      (edge p a (mean_with_one s) (edge q b (mean_with_one (negative s)) []))
  | less a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    condition (less_than (plain x) (plain y)) (at_most (plain y) (plain x)) (p && q)
  | less_equal a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    condition (at_most (plain x) (plain y)) (less_than (plain y) (plain x)) (p && q)
  | equal a b =>
    known x, p of nth a cells Unknown; known y, q of nth b cells Unknown;
    condition (at_most (plain x) (plain y) && at_most (plain y) (plain x))
              (less_than (plain x) (plain y) || less_than (plain y) (plain x)) (p && q)
  | select c a b =>
    known z, r of nth c cells Unknown;
    if is_zero (plain z) then known y, q of nth b cells Unknown;
      cell_of y nothing (edge q b Same [])
    else known x, p of nth a cells Unknown;
    if is_nonzero (plain z) then cell_of x nothing (edge p a Same [])
    else known y, q of nth b cells Unknown;
    let either := By (Plain (hull zero one)) in
    if r then cell_of (Plain (hull (plain x) (plain y))) nothing
      (edge p a either (edge q b either []))
    else Unknown
  end.

(** A literal's cell is the same in every box, and is computed once. *)
Definition prepare (i : instruction) : list interval -> list cell -> cell :=
  match i with number q => let c := literal q in fun _ _ => c | _ => operate i end.
End Pass.

Fixpoint forward (steps : list (list interval -> list cell -> cell)) ranges : list cell :=
  match steps with
  | [] => []
  | step :: earlier => let cells := forward earlier ranges in step ranges cells :: cells
  end.
