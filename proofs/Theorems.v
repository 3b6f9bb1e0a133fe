(** The proof of each statement that the program generates. prove/coq/theorems.cpp lists them. *)
From Ulpgauge Require Import Tactics Statements.

(** M1 and M10: products against |a| |b|, and against the bases as they are computed. *)
Theorem mat4_product_error_proof : mat4_product_error. Proof. sums. Qed.
Theorem mat4_product_by_operand_proof : mat4_product_by_operand. Proof. sums_by_operand. Qed.
Theorem mat4_column_error_proof : mat4_column_error. Proof. sums. Qed.
Theorem mat4_column_by_operand_proof : mat4_column_by_operand. Proof. sums_by_operand. Qed.

(** M5: the error of those bases themselves. *)
Theorem mat4_operands_error_proof : mat4_operands_error. Proof. largest_sum. Qed.

(** M4: their fallbacks cannot overflow. *)
Theorem product_operand_fallback_proof : product_operand_fallback. Proof. range. Qed.
Theorem column_operand_fallback_proof : column_operand_fallback. Proof. range. Qed.

(** M7: one link; and the corrected base at any depth. *)
Theorem mat4_link_error_proof : mat4_link_error. Proof. link. Qed.
Theorem chain_error_proof : chain_error. Proof. chain. Qed.

Theorem quat_product_error_proof : quat_product_error. Proof. sums_by_norms. Qed.
Theorem quat_normalise_error_proof : quat_normalise_error. Proof. normalisation. Qed.

(** The same sums as other builds evaluate them. *)
Theorem mat4_product_fma_error_proof : mat4_product_fma_error. Proof. sums. Qed.
Theorem mat4_product_pairwise_error_proof : mat4_product_pairwise_error. Proof. sums. Qed.
Theorem mat4_product_reversed_error_proof : mat4_product_reversed_error. Proof. sums. Qed.
Theorem mat4_column_fma_error_proof : mat4_column_fma_error. Proof. sums. Qed.
Theorem mat4_column_pairwise_error_proof : mat4_column_pairwise_error. Proof. sums. Qed.
Theorem mat4_column_reversed_error_proof : mat4_column_reversed_error. Proof. sums. Qed.
Theorem quat_product_fma_error_proof : quat_product_fma_error. Proof. sums_by_norms. Qed.
Theorem quat_product_pairwise_error_proof : quat_product_pairwise_error. Proof. sums_by_norms. Qed.
Theorem quat_product_reversed_error_proof : quat_product_reversed_error. Proof. sums_by_norms. Qed.
