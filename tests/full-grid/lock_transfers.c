// Transfers between accounts, each under two locks acquired in index order, must lose no update.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ACCOUNT_COUNT = 16, TRANSFER_COUNT = 256 };
typedef struct {
  omp_lock_t lock;
  int balance;
} Account;

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int length = team_count * ACCOUNT_COUNT, expected[ACCOUNT_COUNT] = {0};
  Account *accounts = calloc(length, sizeof(Account));
#pragma omp target teams distribute num_teams(team_count) thread_limit(128) map(accounts[:length])
  for (int team = 0; team < team_count; team++) {
    Account *team_accounts = accounts + team * ACCOUNT_COUNT;
    for (int i = 0; i < ACCOUNT_COUNT; i++) omp_init_lock(&team_accounts[i].lock);
#pragma omp parallel for
    for (int i = 0; i < TRANSFER_COUNT; i++) {
      Account *source = team_accounts + i % 8, *destination = source + 1 + i % 7;
      omp_set_lock(&source->lock);
      omp_set_lock(&destination->lock);
      source->balance -= i;
      destination->balance += i;
      omp_unset_lock(&destination->lock);
      omp_unset_lock(&source->lock);
    }
  }
  for (int i = 0; i < TRANSFER_COUNT; i++) expected[i % 8] -= i, expected[i % 8 + 1 + i % 7] += i;
  for (int i = 0; i < length; i++)
    if (accounts[i].balance != expected[i % ACCOUNT_COUNT]) {
      printf("account %d: expected %d, actual %d\n", i, expected[i % ACCOUNT_COUNT], accounts[i].balance);
      return 1;
    }
  puts("ok");
}
