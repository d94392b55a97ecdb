/* What PMIx tells this rank: "RANK SIZE PEERS", with the ranks of its node. */
#include <pmix.h>
#include <stdio.h>

int main(void)
{
    pmix_proc_t self;
    pmix_value_t *size = NULL;
    pmix_value_t *peers = NULL;

    if (PMIx_Init(&self, NULL, 0) != PMIX_SUCCESS)
        return 1;

    pmix_proc_t job = self;

    job.rank = PMIX_RANK_WILDCARD;
    if (PMIx_Get(&job, PMIX_JOB_SIZE, NULL, 0, &size) != PMIX_SUCCESS ||
        PMIx_Get(&job, PMIX_LOCAL_PEERS, NULL, 0, &peers) != PMIX_SUCCESS)
        return 1;
    printf("%u %u %s\n", self.rank, size->data.uint32, peers->data.string);
    fflush(stdout);
    return PMIx_Finalize(NULL, 0) != PMIX_SUCCESS;
}
