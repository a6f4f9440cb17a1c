/* Before a fork, Boehm waits for the incremental cycle to end, which it never does while collection
 * is disabled. Exits with 1 if this Boehm is still waiting after a second.
 *
 *   cc wait-while-disabled.c -lgc && ./a.out */
#include <gc/gc.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void give_up(int signal_number) {
  static const char message[] = "Boehm is still waiting for the cycle to end\n";
  (void)signal_number;
  _exit(write(STDOUT_FILENO, message, sizeof message - 1) < 0 ? 2 : 1);
}

int main(void) {
  GC_set_handle_fork(0);
  GC_INIT();
  GC_set_time_limit(0);
  GC_enable_incremental();
  for (int count = 0; count < 100000 && GC_collect_a_little() == 0; ++count) GC_MALLOC(256);

  GC_disable();
  signal(SIGALRM, give_up);
  alarm(1);
  GC_atfork_prepare();
  GC_atfork_parent();
  puts("This Boehm did not wait");
  return 0;
}
