"""Functions that Paddle offers under a second name, or in a second module."""

from fuzzops.workloads.apis.api import F, aliases

ALIASES = {
    **aliases(
        """eq:equal ne:not_equal lt:less_than le:less_equal gt:greater_than ge:greater_equal
        greater:greater_than clamp:clip sub:subtract mul:multiply div:divide true_divide:divide ger:outer
        cat:concat concatenate:concat take_along_dim:take_along_axis swapaxes:transpose swapdims:transpose"""
    ),
    **aliases("conv1d conv2d conv3d group_norm layer_norm adaptive_avg_pool1d", origin=F),
    **aliases("vecdot norm cholesky", origin="linalg."),
    **aliases("cross matmul diagonal matrix_transpose", "linalg."),
    **aliases("logsumexp expm1", "special."),
    **aliases("logsigmoid:log_sigmoid", F, F),
    **aliases("diag_embed", F),
    **aliases("flash_attention", f"{F}flash_attention.", F),
}
