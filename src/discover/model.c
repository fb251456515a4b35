#include "discover/model.h"

#include "discover/heuristics.h"
#include "discover/inductive.h"

bool cm_mine_model(const cm_variant_log *log, unsigned miner, double noise, const cm_options *options,
                   const cm_observer *observer, cm_mined_model *model, cm_error *err)
{
    *model = (cm_mined_model){0};
    if (miner == CM_MINER_INDUCTIVE)
        return cm_mine_inductive(log, noise, observer, &model->tree, err) &&
               cm_tree_to_net(&model->tree, &model->net, err);
    cm_heuristics_settings settings = {options->min_count, options->min_dependency, options->relative_to_best,
                                       options->long_distance, noise};
    return cm_mine_heuristics(log, &settings, &model->causal, err) &&
           cm_causal_to_net(&model->causal, &model->net, err);
}

void cm_mined_model_free(cm_mined_model *model)
{
    cm_tree_free(&model->tree);
    cm_causal_net_free(&model->causal);
    cm_net_free(&model->net);
}
