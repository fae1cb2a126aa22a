file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(simulate ${sources})
target_link_libraries(simulate PRIVATE test_support)
target_compile_definitions(simulate PRIVATE SIM_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(simulate PRIVATE .)

# The linker routes these through planted.c, so the product has no switch for a bug. It can do that
# only for calls from another file than the one that defines the function.
foreach(symbol cor_cluster_learn cor_cluster_learn_gone cor_step_new cor_shared_informer_state
               cor_read_set_find_readers agent_has_written agent_plan_wait rollout_advance)
    target_link_options(simulate PRIVATE LINKER:--wrap=${symbol})
endforeach()

# Several kinds of run for each family, so that the sanitizers see them. `hack/test simulate` does
# many more, in a faster build.
add_test(NAME simulate COMMAND simulate --runs=46 --step=12)
add_test(NAME simulate_agent COMMAND simulate --agent --runs=8 --step=7)
add_test(NAME simulate_rollouts COMMAND simulate --rollouts --runs=9 --step=7)

# In this run a work is deleted while the agent is reading it, which is too rare to leave to chance.
add_test(NAME simulate_agent_deletion_race COMMAND simulate --agent --seed=4836)

# This seed crashes after every write, and has a StatefulSet replaced after a dry run.
add_test(NAME simulate_dry_run COMMAND simulate --seed=1150)

# Here the one read of a Job that has just finished fails, while its Deployable has no target.
add_test(NAME simulate_unread_job COMMAND simulate --seed=26176)
