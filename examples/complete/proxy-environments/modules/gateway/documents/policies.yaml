# The first policy whose paths and rule match decides. A query string is part of the path, so the admin pattern ends in *.
policies:
  authorization:
    - name: public
      paths: [/portal/static/*, /portal/health]
      rule: anyuser
      action: permit

    - name: admins
      paths: [/portal/admin*]
      rule: any groups = "admin"
      action: permit

    # Without this, everyone who is no admin would go on to the next policy.
    - name: nobody_else
      paths: [/portal/admin*]
      rule: anyuser
      action: deny

    - name: staff
      paths: [/portal/*, /reports/*]
      rule: anyauth
      action: permit

    - name: deny_the_rest
      paths: ["*"]
      rule: anyuser
      action: deny
