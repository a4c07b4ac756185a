"""The pairs of different bugs that `groups.py` plants together. Each is tried in both orders."""

from typing import NamedTuple

LOOK_ALIKE, OWN_KERNEL = "look-alike", "own kernel"


class Pair(NamedTuple):
    relation: str
    op: str
    """Where both are met. Look-alikes have none: each is met in its own op."""
    bugs: tuple[str, str]
    """On one operator, the later wraps the earlier."""


_BY_RELATION = {
    "other symptom": """
        index_select index_select_empty_default index_select_one_past_end
        cumsum cumsum_half_accumulator cumsum_out_not_cleared
        amax amax_vector_nan amax_from_smallest_normal
        maximum maximum_second_nan maximum_unsigned""",
    "same symptom": """
        flip flip_storage_offset flip_first_axis_only
        flip flip_first_axis_only flip_ignores_strides
        abs abs_last_of_tail abs_unaligned_head
        abs abs_last_of_tail abs_long_sign_bit
        prod prod_unpromoted prod_returns_accumulator
        gelu gelu_exact_gradient gelu_gradient_strides
        tril tril_wide_diagonal tril_negative_diagonal
        addmm addmm_remainder_of_three addmm_outer_without_alpha""",
    "overlap": """
        flip flip_storage_offset flip_ignores_strides
        gather gather_strided_index gather_strided_data
        maximum maximum_second_nan maximum_first_nan
        clamp clamp_nan_to_minimum clamp_nan_to_maximum
        topk topk_partitions_input topk_negates_input""",
    "two crashes": """
        where where_broadcast_rank_five where_strided_operand
        where where_broadcast_rank_five where_empty_condition
        max_pool2d max_pool2d_dilated_overhang max_pool2d_gaps
        roll stride_merger_overrun roll_modulo_zero
        amin stride_merger_overrun amin_kept_axes""",
    "instability": """
        log1p log1p_by_log log1p_by_atanh
        var var_one_pass var_half_squares
        softmax softmax_maximum_from_zero softmax_outer_unshifted
        logsumexp logsumexp_unshifted logsumexp_infinite_shift""",
    "spanning": """
        tanh unary_loop_tail tanh_by_exponentials
        hypot broadcast_column_as_scalar hypot_unscaled
        maximum maximum_unsigned broadcast_column_as_scalar
        amax amax_from_smallest_normal row_loader_offset
        cumsum cumsum_half_accumulator reduction_single_accumulator
        mm mm_odd_inner_size mm_transposed_operand""",
    OWN_KERNEL: """
        softmax own_softmax_underflow own_softmax_overflow
        var own_var_one_pass own_var_single_mean
        sinh own_sinh_cancellation own_sinh_squared_power""",
}
_LOOK_ALIKES = (
    ("abs_last_of_tail", "sqrt_tail_not_written"),
    ("maximum_second_nan", "minimum_nan_to_zero"),
    ("where_empty_condition", "cumprod_empty_row"),
    ("softmax_outer_unshifted", "tanh_by_exponentials"),
)

PAIRS = [
    *(
        Pair(relation, op, (first, second))
        for relation, lines in _BY_RELATION.items()
        for op, first, second in map(str.split, lines.strip().splitlines())
    ),
    *(Pair(LOOK_ALIKE, "", bugs) for bugs in _LOOK_ALIKES),
]
