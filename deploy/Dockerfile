# From the repository's root: docker build -f deploy/Dockerfile -t semmap-spark:0.2.0.dev0 .
# The Spark version must be that of pyspark in constraints.txt.
FROM apache/spark:4.3.0 AS spark

# The S3A connector must have the version of the Hadoop client in Spark's jars.
FROM maven:3-eclipse-temurin-21 AS connector
RUN mvn --quiet dependency:get -Dartifact=org.apache.hadoop:hadoop-aws:3.5.0 \
    && mvn --quiet dependency:copy -DoutputDirectory=/jars \
        -Dartifact=org.apache.spark:spark-hadoop-cloud_2.13:4.3.0 \
    && find /root/.m2 -regex '.*/\(hadoop-aws\|bundle\|analyticsaccelerator-s3\)-[0-9.]+\.jar' \
        -exec cp {} /jars \;

FROM python:3.14-slim-trixie
RUN apt-get update \
    && apt-get install --yes --no-install-recommends default-jre-headless g++ libnss-wrapper procps tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 185 --create-home spark
# Executors' pods start through Spark's own entry point, which pip does not install.
COPY --from=spark /opt/entrypoint.sh /opt/entrypoint.sh
COPY --from=spark --chown=spark /opt/spark /opt/spark
COPY --from=connector --chown=spark /jars /opt/spark/jars
ENV LC_ALL=C.UTF-8 SPARK_HOME=/opt/spark JAVA_HOME=/usr/lib/jvm/default-java

WORKDIR /opt/semmap-spark
COPY pyproject.toml constraints.txt README.md ./
COPY semmap_spark semmap_spark
COPY deploy deploy
RUN pip install --no-cache-dir --constraint constraints.txt .
COPY conf conf
COPY jobs jobs

USER 185
WORKDIR /opt/spark/work-dir
RUN echo 猫が鳴く。 | semmap relations  # compiles the parser into the image
ENTRYPOINT ["/opt/entrypoint.sh"]
