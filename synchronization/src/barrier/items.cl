// Linear ids in up to three dimensions, in OpenCL C 1.2.
#define LINEAR(id, size) ((id(2) * size(1) + id(1)) * size(0) + id(0))
#define POSITION(dim) (get_global_id(dim) - get_global_offset(dim))
#define LOCAL_INDEX LINEAR(get_local_id, get_local_size)
#define GROUP_INDEX LINEAR(get_group_id, get_num_groups)
#define ITEM_INDEX LINEAR(POSITION, get_global_size)
#define GROUP_LEN (get_local_size(0) * get_local_size(1) * get_local_size(2))
#define ITEM_COUNT (get_global_size(0) * get_global_size(1) * get_global_size(2))
