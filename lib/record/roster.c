#include "lib/record/roster.h"

#include <stdlib.h>

#include "lib/base/alloc.h"
#include "lib/base/random.h"
#include "lib/base/sort.h"
#include "lib/record/dump.h"

/* The part of the exact bytes that may follow the nodes unnoticed. */
#define NEGLIGIBLE_PART 0.05
/* A chore has less than this part of its team's bytes a member. */
#define CHORE_PART 0.01

int ta_roster_init(struct ta_roster *roster, uint32_t ranks,
                   struct ta_error *err)
{
    *roster = (struct ta_roster){
        .ranks = ranks, .rank = ta_alloc(ranks, sizeof(*roster->rank), err)};
    return roster->rank ? 0 : -1;
}

static void release_group(void *value)
{
    struct ta_roster_group *group = value;

    free(group->communicator.member);
    free(group);
}

void ta_roster_clear(struct ta_roster *roster)
{
    ta_table_clear(&roster->groups, release_group);
    ta_table_clear(&roster->by_id, NULL);
    free(roster->rank);
    free(roster->use);
    *roster = (struct ta_roster){0};
}

static int malformed(struct ta_error *err)
{
    return TA_FAIL(err, TA_EINPUT, "the communicators are malformed");
}

static int read_members(struct ta_roster *roster, struct ta_communicator *group,
                        struct ta_wire runs, struct ta_error *err)
{
    uint32_t size = 0;

    roster->members += group->size;
    if (roster->members > TA_MAX_ENTRIES)
        return TA_FAIL(err, TA_ELIMIT,
                       "more than the limit of %d members of communicators",
                       TA_MAX_ENTRIES);
    group->member = ta_alloc(group->size, sizeof(*group->member), err);
    if (!group->member)
        return -1;
    while (runs.left && !runs.failed) {
        uint32_t rank = (uint32_t)ta_wire_varint(&runs);
        uint64_t count = ta_wire_varint(&runs);
        uint32_t stride = (uint32_t)ta_wire_varint(&runs);

        for (; count; count--, rank += stride) {
            if (size == group->size || rank >= roster->ranks ||
                roster->rank[rank].listed_in == roster->members)
                return malformed(err);
            roster->rank[rank].listed_in = roster->members;
            group->member[size++] = rank;
        }
    }
    return size == group->size && !runs.failed ? 0 : malformed(err);
}

/* A key comes from a sample of the members, so a leader may have two groups
 * with one key. What the other members tell then goes to the first. */
static struct ta_roster_group *find_group(struct ta_roster *roster,
                                          uint64_t key, bool leads,
                                          struct ta_error *err)
{
    struct ta_roster_group *group;

    while ((group = ta_table_find(&roster->groups, key)) && leads &&
           group->communicator.member)
        key++;
    return group ? group
                 : ta_table_add(&roster->groups, key, sizeof(*group), err);
}

static int read_group(struct ta_roster *roster, uint32_t rank,
                      struct ta_wire *in, struct ta_error *err)
{
    uint64_t id = ta_wire_varint(in);
    uint64_t key = ta_wire_u64(in);
    uint64_t size = ta_wire_varint(in);
    bool follows_nodes = ta_wire_varint(in);
    uint32_t kinds = (uint32_t)ta_wire_varint(in);
    uint64_t exact_bytes = ta_wire_varint(in);
    size_t run_bytes = ta_wire_varint(in);
    const void *runs = ta_wire_bytes(in, run_bytes);

    if (in->failed || size < 2 || size > roster->ranks || id > UINT32_MAX)
        return malformed(err);
    struct ta_roster_group *group = find_group(roster, key, run_bytes, err);

    if (!group || ta_table_put(&roster->by_id, id, group, err) ||
        ta_grow(&roster->use, &roster->use_capacity, roster->use_count + 1,
                sizeof(*roster->use), err))
        return -1;
    if (group->communicator.size && group->communicator.size != size)
        return malformed(err);
    group->communicator.size = (uint32_t)size;
    if (follows_nodes)
        group->communicator.membership = TA_MEMBERS_FOLLOW_NODES;
    group->exact_bytes += (double)exact_bytes;
    roster->use[roster->use_count++] = (struct ta_roster_use){group, kinds};
    roster->rank[rank].uses++;
    if (!run_bytes)
        return 0;
    group->order = (uint64_t)rank << 32 | id;
    return read_members(roster, &group->communicator,
                        ta_wire_over(runs, run_bytes), err);
}

int ta_roster_add(struct ta_roster *roster, uint32_t rank, uint32_t node,
                  const struct ta_tally *tally, struct ta_error *err)
{
    struct ta_wire in = tally->encoded_groups;

    ta_table_clear(&roster->by_id, NULL);
    roster->nodes = node;
    roster->rank[rank].node = node;
    roster->rank[rank].uses_mpi_io = tally->uses_mpi_io;
    roster->rank[rank].first_use = roster->use_count;
    roster->splits_by_node |= tally->splits_by_node;
    roster->shares_window |= tally->shares_window;
    roster->dropped_calls += (double)ta_wire_varint(&in);
    while (in.left)
        if (read_group(roster, rank, &in, err))
            return -1;
    return 0;
}

/* Nodes */

struct node {
    uint32_t ranks;
    const struct ta_roster_group *visitor;
};

/* Any sum of these stands for a set of nodes. */
static uint64_t key_of(uint32_t node)
{
    return ta_random_next(&(struct ta_random){node});
}

static void compare_with_nodes(const struct ta_roster *roster,
                               struct ta_roster_group *group,
                               struct node *nodes)
{
    const struct ta_communicator *communicator = &group->communicator;
    uint32_t touched = 0;
    uint32_t node = 0;

    for (uint32_t i = 0; i < communicator->size; i++) {
        node = roster->rank[communicator->member[i]].node;
        if (!node)
            return;
        if (nodes[node].visitor != group) {
            touched++;
            group->nodes_key += key_of(node);
        }
        nodes[node].visitor = group;
    }
    group->is_node = touched == 1 && communicator->size == nodes[node].ranks;
    group->one_a_node = touched == communicator->size;
}

/* For a table that is a set. */
static int add_key(struct ta_table *set, uint64_t key, struct ta_error *err)
{
    return ta_table_find(set, key) ? 0 : ta_table_put(set, key, set, err);
}

/* Put the nodes of the whole job in parts, and those of each group that could
 * choose leaders among its members. */
static int find_parts(struct ta_roster *roster, struct ta_table *parts,
                      bool *has_node_groups, struct ta_error *err)
{
    struct node *nodes = ta_alloc(roster->nodes + 1, sizeof(*nodes), err);
    uint64_t all = 0;

    for (uint32_t n = 1; n <= roster->nodes; n++)
        all += key_of(n);
    int status = nodes ? add_key(parts, all, err) : -1;

    for (uint32_t r = 0; !status && r < roster->ranks; r++)
        nodes[roster->rank[r].node].ranks++;
    for (size_t i = 0; !status && i < roster->groups.capacity; i++) {
        struct ta_roster_group *group = roster->groups.slots[i].value;

        /* All ranks are a group wherever they run. */
        if (!group || !group->communicator.member || roster->nodes < 2 ||
            group->communicator.size == roster->ranks)
            continue;
        compare_with_nodes(roster, group, nodes);
        *has_node_groups |= group->is_node;
        if (!group->one_a_node)
            status = add_key(parts, group->nodes_key, err);
    }
    free(nodes);
    return status;
}

static int find_followers(struct ta_roster *roster, struct ta_error *err)
{
    struct ta_table parts = {0};
    bool has_node_groups = roster->splits_by_node;
    int status = find_parts(roster, &parts, &has_node_groups, err);

    for (size_t i = 0; !status && i < roster->groups.capacity; i++) {
        struct ta_roster_group *group = roster->groups.slots[i].value;

        if (group && group->communicator.membership == TA_MEMBERS_FIXED &&
            (group->is_node || (has_node_groups && group->one_a_node &&
                                ta_table_find(&parts, group->nodes_key))))
            group->communicator.membership = TA_MEMBERS_MAY_FOLLOW;
    }
    ta_table_clear(&parts, NULL);
    return status;
}

static bool messages_follow_nodes(const struct ta_roster *roster,
                                  const struct ta_profile *profile)
{
    double following = 0;
    double all = 0;

    for (size_t i = 0; i < roster->groups.capacity; i++) {
        const struct ta_roster_group *group = roster->groups.slots[i].value;

        if (group && group->communicator.membership != TA_MEMBERS_FIXED)
            following += group->exact_bytes;
    }
    for (unsigned k = 0; k < TA_KINDS; k++) {
        const struct ta_traffic *matrix = profile->kind[k].matrix;

        for (size_t e = 0;
             k != TA_KIND_FILE && matrix && e < matrix->first[matrix->ranks];
             e++)
            all += (double)matrix->bytes[e];
    }
    return following > NEGLIGIBLE_PART * all;
}

/* Roles */

struct role {
    uint32_t ranks;
    uint32_t first_rank;
    uint64_t signature;
};

static double bytes_each(const struct ta_roster_group *group)
{
    return group ? (group->exact_bytes + group->call_bytes) /
                       group->communicator.size
                 : 0;
}

static void find_teams(struct ta_roster *roster)
{
    for (uint32_t r = 0; r < roster->ranks; r++) {
        struct ta_roster_rank *rank = &roster->rank[r];

        for (size_t i = 0; i < rank->uses; i++) {
            const struct ta_roster_group *group =
                roster->use[rank->first_use + i].group;

            if (group->communicator.size < roster->ranks &&
                bytes_each(group) > bytes_each(rank->team))
                rank->team = group;
        }
    }
}

/* Some members of one team do a little more than the others, as when they
 * collect its timings. */
static bool is_chore(const struct ta_roster *roster,
                     const struct ta_roster_group *group)
{
    const uint32_t *member = group->communicator.member;
    const struct ta_roster_group *team =
        member ? roster->rank[*member].team : NULL;

    if (!team || bytes_each(group) >= CHORE_PART * bytes_each(team) ||
        group->communicator.size >= team->communicator.size)
        return false;
    for (uint32_t i = 1; i < group->communicator.size; i++)
        if (roster->rank[member[i]].team != team)
            return false;
    return true;
}

static uint64_t sort_of(const struct ta_roster_use *use)
{
    return (uint64_t)use->group->communicator.size << 32 | use->kinds;
}

/* Put the sorts of use that tell of a role in a table. Where some rows of a
 * grid coincide with nodes, or are light, and others are not, all must count
 * alike. So groups are judged by their size and kinds of call. */
static int find_telling(struct ta_roster *roster, struct ta_table *telling,
                        struct ta_error *err)
{
    bool *doubtful = ta_alloc(roster->ranks + 1, sizeof(*doubtful), err);
    int status = doubtful ? 0 : -1;

    find_teams(roster);
    for (size_t i = 0; !status && i < roster->groups.capacity; i++) {
        struct ta_roster_group *group = roster->groups.slots[i].value;

        if (!group)
            continue;
        doubtful[group->communicator.size] |=
            group->communicator.membership == TA_MEMBERS_MAY_FOLLOW;
        group->is_chore = is_chore(roster, group);
    }
    for (size_t i = 0; !status && i < roster->use_count; i++) {
        const struct ta_roster_use *use = &roster->use[i];

        if (use->kinds && !use->group->is_chore &&
            !doubtful[use->group->communicator.size])
            status = add_key(telling, sort_of(use), err);
    }
    free(doubtful);
    return status;
}

static uint64_t role_signature(const struct ta_roster *roster, uint32_t r,
                               const struct ta_table *telling,
                               uint64_t *scratch)
{
    const struct ta_roster_rank *rank = &roster->rank[r];
    size_t count = 0;
    size_t kept = 0;

    for (size_t i = 0; i < rank->uses; i++) {
        const struct ta_roster_use *use = &roster->use[rank->first_use + i];

        if (use->group->communicator.membership == TA_MEMBERS_FIXED &&
            ta_table_find(telling, sort_of(use)))
            scratch[count++] = sort_of(use);
    }
    ta_sort_u64(scratch, count);
    for (size_t i = 0; i < count; i++)
        if (kept && scratch[kept - 1] >> 32 == scratch[i] >> 32)
            scratch[kept - 1] |= scratch[i];
        else
            scratch[kept++] = scratch[i];
    return ta_dump_hash(scratch, kept * sizeof(*scratch)) + rank->uses_mpi_io;
}

static int commonest_first(const void *a, const void *b)
{
    const struct role *x = a;
    const struct role *y = b;

    if (x->ranks != y->ranks)
        return x->ranks > y->ranks ? -1 : 1;
    return (x->first_rank > y->first_rank) - (x->first_rank < y->first_rank);
}

/* Missing ranks, and those whose roles are too rare, join the commonest. */
static int number_roles(const struct ta_roster *roster,
                        const uint64_t *signature, uint8_t *role_of,
                        struct ta_error *err)
{
    struct role *roles = ta_alloc(roster->ranks, sizeof(*roles), err);
    struct ta_table found = {0};
    int status = roles ? 0 : -1;

    for (uint32_t r = 0; !status && r < roster->ranks; r++) {
        struct role *role = ta_table_find(&found, signature[r]);

        if (!role) {
            role = &roles[found.count];
            *role = (struct role){.first_rank = r, .signature = signature[r]};
            status = ta_table_put(&found, signature[r], role, err);
        }
        role->ranks += roster->rank[r].node != 0;
    }
    if (!status)
        qsort(roles, found.count, sizeof(*roles), commonest_first);
    for (uint8_t i = 1; !status && i < found.count && i < TA_MAX_ROLES; i++)
        for (uint32_t r = 0; r < roster->ranks; r++)
            if (roster->rank[r].node && signature[r] == roles[i].signature)
                role_of[r] = i;
    ta_table_clear(&found, NULL);
    free(roles);
    return status;
}

static int find_roles(struct ta_roster *roster, uint8_t *role_of,
                      struct ta_error *err)
{
    struct ta_table telling = {0};
    uint64_t *scratch = ta_alloc(roster->use_count, sizeof(*scratch), err);
    uint64_t *signature = ta_alloc(roster->ranks, sizeof(*signature), err);
    int status =
        scratch && signature ? find_telling(roster, &telling, err) : -1;

    for (uint32_t r = 0; !status && r < roster->ranks; r++)
        signature[r] = role_signature(roster, r, &telling, scratch);
    if (!status)
        status = number_roles(roster, signature, role_of, err);
    ta_table_clear(&telling, NULL);
    free(scratch);
    free(signature);
    return status;
}

int ta_roster_finish(struct ta_roster *roster, struct ta_profile *profile,
                     struct ta_error *err)
{
    profile->loads.role = ta_alloc(roster->ranks, sizeof(uint8_t), err);
    if (!profile->loads.role || find_followers(roster, err))
        return -1;
    profile->phases.follows_nodes =
        roster->shares_window || messages_follow_nodes(roster, profile);
    return find_roles(roster, profile->loads.role, err);
}
