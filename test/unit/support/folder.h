/* A temporary folder for a test's files. */
#ifndef TEST_SUPPORT_FOLDER_H
#define TEST_SUPPORT_FOLDER_H

/* Makes one and works in it. remove_folder() consumes the path. */
char *enter_new_folder(void);
void remove_folder(char *path);

void write_file(const char *path, const char *text);

#endif
