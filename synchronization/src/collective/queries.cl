kernel void SYM(test)(global uint *places, global uint4 *answers)
{
    places[ITEM_INDEX] = PLACE;
    answers[ITEM_INDEX] = (uint4)(get_sub_group_size(), get_num_sub_groups(), get_enqueued_num_sub_groups(),
                                  get_max_sub_group_size());
}
