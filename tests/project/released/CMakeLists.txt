# What the manual of version 0.1.0 shows must keep working, so these copies are never edited. Its
# variant is tests/pictures/variants/portals_last.c, and test_install.sh builds its two_rooms.c.
add_cmocka_test(released_generator SOURCES test_generator.c nook.c LIBRARIES scratch)
