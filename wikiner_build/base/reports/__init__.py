"""What the reports share: tables and plots, for the terminal and for one self-contained page.

A report is a list of `Table`. `terminal.print_tables` prints it; a template that extends
`base/reports/templates/base.html` lays it out, and `pages.write_page` writes that.
"""
