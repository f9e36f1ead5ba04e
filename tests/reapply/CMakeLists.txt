reprise_add_c_test(test_reapply test_reapply.c ../world/support.c ../simulator/ledger.c
    ../simulator/report.c)
