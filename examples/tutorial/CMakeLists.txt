cmake_minimum_required(VERSION 3.22)
project(mine C)

find_package(tenure REQUIRED)
tenure_add_subject(mine SOURCES gc.c adapter.c)
